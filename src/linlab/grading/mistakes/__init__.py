"""Every mistake that has a name. Importing the two lists registers them."""

from linlab.grading.mistakes import observed, replayed
from linlab.grading.mistakes.catalogue import MISTAKES

__all__ = ["MISTAKES", "observed", "replayed"]
