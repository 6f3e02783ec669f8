"""What the names of columns and files say."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from linlab.readers.cells import fold

# In falling order of certainty.
_LABELS = [
    r"(class|label|target)(e?s)?(label|name|id|value|variable)?|(类别|分类|类|标签|标记)(标签|号|编号|名称)?",
    r"y|gnd|(species|variety|category)(id)?|outcome|diagnosis|survived|quality|种类|品种|好瓜",
]
_IDS = (
    r"|#|id|idx|index|no|nr|num|number|row(name|number)?s?|obs|case|sample(no|number|codenumber)?|name"
    r"|unnamed:\d+"
    r"|序号|编号|学号|姓名|样本(号|编号|序号)?|行号"
)
_TEST = (
    r"(?<![a-z])(test(ing)?(set|data)?|tst|tes)(?![a-z])|(?<=[a-z])Test|TEST|Test(?![a-z])"
    r"|(?<=^[xXyY])_?(te|val)$|\.t$|测试集?|验证集"
)
_VALIDATION = r"(?<![a-z])val(id|idation)?(?![a-z])"
_TRAIN = r"(?i:train(ing)?(set|data)?)|(?<![a-z])(trn|tra)(?![a-z])|(?<=^[xXyY])_?tr$|训练集?"


def _key(name: str) -> str:
    return re.sub(r"[-_.]", "", fold(name))


def label_rank(name: str) -> int | None:
    """0 for a name that surely means the label, 1 for one that usually does."""
    return next((rank for rank, names in enumerate(_LABELS) if re.fullmatch(names, _key(name))), None)


def is_id_name(name: str) -> bool:
    return bool(re.fullmatch(_IDS, _key(name)))


def ends_in_id(name: str) -> bool:
    """id, user_id and PassengerId, but not acid."""
    return bool(re.search(r"(^|[-_. ])(?i:id)$|[a-z]I[dD]$", name))


def held_out(names: list[str]) -> list[bool]:
    """Which names say test. Beside a "train", xtest and valid do too; a lone test.csv is just data."""
    test = _TEST + (f"|(?i:test|{_VALIDATION})" if any(re.search(_TRAIN, name) for name in names) else "")
    marked = [bool(re.search(test, name)) and not re.search(_TRAIN, name) for name in names]
    return [False] * len(names) if all(marked) else marked


def says_role(name: str) -> bool:
    return bool(re.search(f"{_TRAIN}|{_TEST}|{_VALIDATION}", name))


def without_role(name: str) -> str:
    """boy, from boy_train."""
    return re.sub(f"{_TRAIN}|{_TEST}|{_VALIDATION}", "", name).strip("-_. /") or name


def short_names(paths: Sequence[Path]) -> list[str]:
    """File names, with as much of their folders as it takes to tell them apart."""
    if len({path.name for path in paths}) == len(paths):
        return [path.name for path in paths]
    common = os.path.commonpath([path.resolve() for path in paths])
    return [path.resolve().relative_to(common).as_posix() for path in paths]
