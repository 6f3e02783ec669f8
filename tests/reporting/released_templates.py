"""Writes released-templates.zip: the folder that `linlab init` of 0.1.0 makes, and its other texts.

Run it with that release on the path: `git archive a0375dd | tar -x -C DIR`, then
`PYTHONPATH=DIR/src python tests/reporting/released_templates.py`.
"""

import shutil
import tempfile
from pathlib import Path

from linlab.cli import main
from linlab.support.shipped import TEMPLATES

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(["init", folder])
        (shipped := Path(folder, "shipped")).mkdir()
        for file in TEMPLATES.glob("l*.*"):
            shutil.copy(file, shipped)
        shutil.make_archive(str(Path(__file__).with_name("released-templates")), "zip", folder)
