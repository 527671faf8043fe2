"""Runs one scikit-learn peer; run.R calls it. Each gives the work to time, and its answer."""

import sys
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from sklearn import ensemble, kernel_ridge, linear_model, neighbors


def least_squares(d):
    return lambda: linear_model.LinearRegression().fit(d.x, d.y), lambda fit: fit.coef_


def ridge_path(d):
    model = linear_model.RidgeCV(alphas=len(d.y) * d.lambdas)
    return lambda: model.fit(d.x, d.y), lambda fit: np.append(-fit.best_score_, fit.coef_)


def forest(d, kind=ensemble.RandomForestRegressor):
    model = kind(int(d.trees[0]), max_features=int(d.mtry[0]), bootstrap=False, n_jobs=2)
    return lambda: model.fit(d.x, d.y), lambda fit: fit.predict(d.z)


def classifier(d):
    return forest(d, ensemble.RandomForestClassifier)


def forest_predict(d, job=forest):
    fit = job(d)[0]()
    return lambda: fit.predict(d.z), lambda predictions: predictions


def classifier_predict(d):
    return forest_predict(d, classifier)


def gaussian_kernel(d):
    model = kernel_ridge.KernelRidge(alpha=0, kernel="rbf", gamma=0.5 / d.bandwidth[0] ** 2)
    return lambda: model.fit(d.x, d.y).predict(d.z), lambda predictions: predictions


def nearest_neighbours(d):
    model = neighbors.KNeighborsRegressor(int(d.k[0]), n_jobs=2)
    return lambda: model.fit(d.x, d.y).predict(d.z), lambda predictions: predictions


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
