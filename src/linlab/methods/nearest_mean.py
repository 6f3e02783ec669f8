"""The minimum-distance classifier: the nearest class mean, or the nearest sub-class mean."""

import numpy as np

from linlab.core.features import Seed
from linlab.core.method import Method, PerClass, per_class
from linlab.core.models.pieces import Prototypes
from linlab.core.run import Run
from linlab.core.samples import Samples
from linlab.numerics.kmeans import cluster_means
from linlab.numerics.scatter import Moments


class NearestMean(Method):
    """Decide for the class of the nearest mean. Boundaries bisect the means at a right angle."""

    name = "nearest-mean"

    subclasses: PerClass = 1
    """Clusters that k-means splits each class into: one number for all, or a list."""
    seed: Seed = 0
    """For k-means."""

    def train(self, samples: Samples) -> Run:
        counts, moments = per_class("subclasses", self.subclasses, samples), Moments(samples)
        if max(counts) == 1:
            model = Prototypes(moments.means, np.arange(len(counts)))
            return Run(samples, model, "converged", "Each class is represented by its mean.")
        means = [cluster_means(samples.X[samples.y == i], count, self.seed) for i, count in enumerate(counts)]
        model = Prototypes(np.concatenate(means), np.repeat(np.arange(len(means)), list(map(len, means))))
        return Run(samples, model, "converged", f"The classes are split into {len(model.points)} clusters.")
