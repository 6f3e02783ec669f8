"""From data files to samples. The steps, in order: formats → table → layout → encoding."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from linlab.readers.reading import Reading
    from linlab.readers.source import Source


def read(source: "Source", base: Path = Path()) -> "Reading":
    """Read a data set whose paths are relative to `base`."""
    from linlab.readers.reading import read_source  # brings in pandas

    return read_source(source, base)
