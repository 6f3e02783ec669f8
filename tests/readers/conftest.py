import pytest

from linlab.readers import read
from linlab.readers.source import Source


@pytest.fixture
def reading(tmp_path):
    """Read text, bytes, or {file name: content}; a content of None names a file that is already there."""

    def read_files(files, **options):
        files = files if isinstance(files, dict) else {"data.csv": files}
        for name, content in files.items():
            if content is not None:
                (tmp_path / name).parent.mkdir(exist_ok=True)
                (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        path = [name for name in files if name != options.get("test")]
        return read(Source(path=path, **options), tmp_path)

    return read_files
