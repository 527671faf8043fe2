"""Runs one scikit-learn peer; run.R calls it. Each gives the work to time, and its answer."""

import sys
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from sklearn import linear_model


def least_squares(d):
    return lambda: linear_model.LinearRegression().fit(d.x, d.y), lambda fit: fit.coef_


def ridge_path(d):
    model = linear_model.RidgeCV(alphas=len(d.y) * d.lambdas)
    return lambda: model.fit(d.x, d.y), lambda fit: np.append(-fit.best_score_, fit.coef_)


def read_arrays(folder):
    arrays = {}
    for path in folder.glob("*.array"):
        name, shape = path.stem.split(".")
        values = np.fromfile(path).reshape([int(side) for side in shape.split("x")], order="F")
        arrays[name] = np.ascontiguousarray(values)
    return SimpleNamespace(**arrays)


def main():
    folder = Path(sys.argv[2])
    run, answer = globals()[sys.argv[3]](read_arrays(folder))
    result = run()
    seconds = []
    while len(seconds) < 3 or sum(seconds) < 3:
        started = time.perf_counter()
        result = run()
        seconds.append(time.perf_counter() - started)
    np.append(np.median(seconds), np.ravel(answer(result), order="F")).tofile(folder / "output")


main()
