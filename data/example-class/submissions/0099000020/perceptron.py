import numpy as np

table = np.loadtxt("dhs5.csv", delimiter=",", skiprows=1)


def solve(other, a, rate):
    rows = table[np.isin(table[:, 2], [1, other])]
    Z = np.c_[np.ones(20), rows[:, :2]] * np.where(rows[:, 2:] == 1, 1, -1)
    while (Z @ a <= 0).any():
        a = a + rate * Z[Z @ a <= 0].sum(axis=0)
    return a


print("weights:", solve(2, np.zeros(3), 1))
print("weights:", solve(3, np.ones(3), 0.1))
