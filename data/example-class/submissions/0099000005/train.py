import numpy as np


def train(X, y):
    Z = np.c_[np.ones(len(X)), X] * y[:, None]
    a = np.zeros(Z.shape[1])
    while (wrong := Z @ a <= 0).any():
        a += Z[wrong].sum(axis=0)
    return a
