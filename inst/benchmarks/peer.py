"""Runs one scikit-learn peer; run.R calls it. Each gives the work to time, and its answer."""

import os
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from sklearn import ensemble, gaussian_process, kernel_approximation, kernel_ridge
from sklearn import linear_model, neighbors, pipeline, svm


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


def gaussian_kernel(d, alpha=0):
    model = kernel_ridge.KernelRidge(alpha=alpha, kernel="rbf", gamma=0.5 / d.bandwidth[0] ** 2)
    return lambda: model.fit(d.x, d.y).predict(d.z), lambda predictions: predictions


def kernel_ridge_regression(d):
    return gaussian_kernel(d, len(d.y) * 1e-6)


def process_spread(d):
    kernel = gaussian_process.kernels.RBF(d.bandwidth[0])
    model = gaussian_process.GaussianProcessRegressor(kernel, alpha=0.01, optimizer=None)
    return lambda: model.fit(d.x, d.y).predict(d.z, return_std=True), lambda both: both[1]


def process_likelihood(d):
    kernels = gaussian_process.kernels
    model = gaussian_process.GaussianProcessRegressor(1 * kernels.RBF() + kernels.WhiteKernel())
    return lambda: model.fit(d.x, d.y), lambda fit: fit.predict(d.z)


def fourier_ridge(d):
    features = kernel_approximation.RBFSampler(gamma=0.5 / d.bandwidth[0] ** 2, n_components=500)
    model = pipeline.make_pipeline(features, linear_model.Ridge(len(d.y) * 1e-6))
    return lambda: model.fit(d.x, d.y), lambda fit: fit.predict(d.z)


def kernel_margin(d):
    return lambda: svm.SVC(gamma=0.5 / 9).fit(d.x, d.y), lambda fit: fit.decision_function(d.x)


def logistic_newton(d):
    model = linear_model.LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10)
    return lambda: model.fit(d.x, d.y), lambda fit: fit.coef_


def neighbours_predict(d):
    fit = neighbors.KNeighborsRegressor(int(d.k[0])).fit(d.x, d.y)
    return lambda: fit.predict(d.z), lambda predictions: predictions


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
    least = float(os.environ.get("BENCHMARK_SECONDS", 3))
    while len(seconds) < least or sum(seconds) < least:
        started = time.perf_counter()
        result = run()
        seconds.append(time.perf_counter() - started)
    np.append(np.median(seconds), np.ravel(answer(result), order="F")).tofile(folder / "output")


main()
