"""From data files to samples: formats/ gives tables, layout/ their columns' roles, numeric.py the numbers."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from linlab.readers.reading import Reading
    from linlab.readers.source import Source


def read(source: "Source", base: Path = Path()) -> "Reading":
    """Read a data set whose paths are relative to `base`."""
    from linlab.readers.reading import read_source  # brings in pandas

    return read_source(source, base)
