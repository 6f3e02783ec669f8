"""The examples of docs/plugins.md."""

import re

from tests.textbook import ROOT

PAGE = (ROOT / "docs/plugins.md").read_text("utf-8")


def blocks(language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", PAGE)


def defining(name):
    """The block that registers this name, with the imports that it needs."""
    (block,) = [block for block in blocks("python") if re.search(rf'@linlab\.\w+\("{name}"', block)]
    return block if block.startswith("import") else HEAD + block


HEAD = "import numpy as np\nimport linlab\n"
HALVING = defining("halving")
