"""From one student's files to their marks."""

from linlab.grading.marking.marker import Marker

__all__ = ["Marker"]
