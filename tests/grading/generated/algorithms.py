"""The course's algorithms, written apart from linlab's, with the switches that students set differently.

Weights are bias first. An iterative method returns its path (the start, then a row per update) and
whether it finished.
"""

import numpy as np


def augment(X):
    return np.column_stack([np.ones(len(X)), X])


def normalise(first, second):
    return np.vstack([augment(first), -augment(second)])


def perceptron(
    Z, start, rate=1, update="single", order="cyclic", strict=False, frozen=False, rescale=None, cap=5000
):
    """`rescale` is "unit" (a/|a| after each update) or "growing" (the lab's k·a/|a| after pass k)."""
    if order == "interleaved":
        Z = Z[np.argsort(np.arange(len(Z)) % (len(Z) // 2), kind="stable")]
    steps = rate * Z
    if frozen:
        steps[:, 0] = 0
    a = np.array(start, dtype=Z.dtype)
    path, position = [a], 0
    while len(path) <= cap:
        wrong = (Z @ a < 0 if strict else Z @ a <= 0).nonzero()[0]
        if not len(wrong):
            if rescale == "growing":
                path[-1] = len(path) * a / np.linalg.norm(a)
            return np.array(path), True
        if update == "batch":
            a = a + steps[wrong].sum(axis=0)
        else:
            sample = wrong[wrong.searchsorted(position) % len(wrong)]
            position = 0 if order == "restart" else sample + 1
            a = a + steps[sample]
        if rescale:
            a = (len(path) if rescale == "growing" else 1) * a / np.linalg.norm(a)
        path.append(a)
    return np.array(path), False


def fisher(first, second, threshold="prior", ridge=0):
    m1, m2, n1, n2 = first.mean(axis=0), second.mean(axis=0), len(first), len(second)
    scatter = (first - m1).T @ (first - m1) + (second - m2).T @ (second - m2)
    w = np.linalg.solve(scatter + ridge * np.eye(len(m1)), m1 - m2)
    cut = {
        "midpoint": w @ (m1 + m2) / 2,
        "weighted": w @ (n1 * m1 + n2 * m2) / (n1 + n2),
        "prior": w @ (m1 + m2) / 2 - np.log(n1 / n2) / (n1 + n2 - 2),
    }[threshold]
    return np.array([-cut, *w])


def mse(Z, ridge=0):
    return np.linalg.solve(Z.T @ Z + ridge * np.eye(Z.shape[1]), Z.sum(axis=0))


def ho_kashyap(Z, rate=0.5, b0=1, tolerance=0.001, cap=50_000):
    """Finishes on a solution, or on the proof that there is none."""
    inverse, b, path = np.linalg.pinv(Z), np.full(len(Z), float(b0)), []
    while len(path) <= cap:
        path.append(inverse @ b)
        scores = Z @ path[-1]
        e = scores - b
        high, low = e.max(), e.min()
        if max(high, -low) <= tolerance or (high <= 1e-6 * abs(low) and scores.min() <= 0):
            return np.array(path), True
        b = b + rate * (e + abs(e))
    return np.array(path), False


def linear_machine(groups, rate=1, rivals="all", frozen=False, cap=5000):
    samples = [(y, true) for true, group in enumerate(groups) for y in augment(group)]
    A = np.zeros((len(groups), groups[0].shape[1] + 1))
    path = [A]
    while len(path) <= cap:
        before = len(path)
        for y, true in samples:
            g = (A @ y).tolist()
            beaten_by = [c for c in range(len(g)) if c != true and g[c] >= g[true]]
            if beaten_by:
                step = rate * (np.array([0, *y[1:]]) if frozen else y)
                A = A.copy()
                A[true] += step
                A[beaten_by if rivals == "all" else max(beaten_by, key=g.__getitem__)] -= step
                path.append(A)
        if len(path) == before:
            return np.array(path), True
    return np.array(path), False


def separates(weights, groups):
    """Whether a vector (first class positive) or a linear machine gets every sample strictly right."""
    if weights.ndim == 1:
        return bool((normalise(*groups) @ weights > 0).all())
    scores = [augment(group) @ weights.T for group in groups]
    return all((np.delete(g, true, axis=1) < g[:, [true]]).all() for true, g in enumerate(scores))
