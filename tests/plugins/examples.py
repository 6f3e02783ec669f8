"""The examples of docs/plugins.md."""

import re
import shutil

from tests.textbook import ROOT

PAGE = (ROOT / "docs/plugins.md").read_text("utf-8")


def blocks(language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", PAGE)


def defining(name):
    """The block that registers this name, with the imports that it needs."""
    (block,) = [block for block in blocks("python") if re.search(rf'@linlab\.\w+\("{name}"', block)]
    return block if block.startswith("import") else HEAD + block


def add_starter_data(folder):
    """The data that `linlab init` puts in a course."""
    shutil.copytree(ROOT / "starter/data", folder / "data", dirs_exist_ok=True)


HEAD = "import numpy as np\nimport linlab\n"
HALVING = defining("halving")
