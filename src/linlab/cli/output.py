"""Writing into a user's folder without replacing anything of theirs."""

from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

from linlab.support.errors import InputError
from linlab.support.files import read_bytes, read_record, write_file, write_record


class OutputFolder:
    """Only a file that linlab wrote, unchanged, may be replaced. `record` holds their digests."""

    def __init__(self, path: Path, record: Path) -> None:
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is a file. -o names a folder.")
        self.path, self.record = path, record
        self.digests = set(read_record(record)["sha256"]) if record.is_file() else set()

    def require_free(self, names: Iterable[str]) -> None:
        for file in (self.path / name for name in names):
            if file.exists() and _digest(read_bytes(file)) not in self.digests:
                raise InputError(
                    f"{file} is your own, or was edited, so it stays. Move it, or choose another -o."
                )

    def write(self, files: dict[str, bytes]) -> None:
        """Unchanged files keep their dates, so that Snakemake does not redo their work."""
        self.digests |= set(map(_digest, files.values()))
        self.require_free(files)
        write_record(self.record, {"sha256": sorted(self.digests)})
        for name, content in files.items():
            if not (file := self.path / name).exists() or read_bytes(file) != content:
                write_file(file, content)


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()
