"""Decision rules beyond the hyperplane and the linear machine of `linlab.core.model`."""
