import matplotlib.pyplot as plt
import numpy as np

first = np.array(
    [
        [0.1, 6.8, -3.5, 2.0, 4.1, 3.1, -0.8, 0.9, 5.0, 3.9],
        [1.1, 7.1, -4.1, 2.7, 2.8, 5.0, -1.3, 1.2, 6.4, 4.0],
    ]
).T
second = np.array(
    [
        [-3.0, 0.5, 2.9, -0.1, -4.0, -1.3, -3.4, -4.1, -5.1, 1.9],
        [6.0, 8.7, 8.0, 5.2, 2.2, 3.7, 6.2, 3.4, 1.6, 5.1],
    ]
).T

Y = np.vstack([np.c_[np.ones(10), first], -np.c_[np.ones(10), second]])
a = np.ones(3)
for k in range(1, 1000):
    wrong = Y[Y @ a <= 0]
    a = a + 0.1 * wrong.sum(axis=0)
    a = k * a / np.linalg.norm(a)
    plt.plot([0, a[1]], [0, a[2]])
    if len(wrong) == 0:
        break
print("a =", a)
print("The classes are linearly separable.")
plt.show()
