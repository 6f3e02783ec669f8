"""A program's report to the grader, in lines of JSON."""

from __future__ import annotations

import json
import os
from types import ModuleType
from typing import Any

from .plain import plain

RECORDS = 3
MOST_HELD, LONGEST = 200, 2_000_000


def send(record: dict[str, Any]) -> None:
    # Half a character in a name or a message becomes a question mark.
    line = f"\n{json.dumps(record, ensure_ascii=False)}\n"
    whole = line.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # joins halves of characters
    os.write(RECORDS, whole.encode())


class Outbox:
    """For records that a program can make any number of, where the last with each key counts.

    The first are sent at once, so that they outlive a kill. The rest are held until the step ends.
    """

    def __init__(self, at_once: bool) -> None:
        self.room = LONGEST if at_once else 0
        self.held: dict[object, tuple[int, dict[str, Any]]] = {}

    def post(self, key: object, record: dict[str, Any]) -> None:
        size = len(json.dumps(record))
        limit = MOST_HELD // 2 if "variables" in record else MOST_HELD  # weights leave room for the rest
        if size <= LONGEST and (key in self.held or len(self.held) < limit):
            self.held[key] = size, record
        self.room -= size + LONGEST // MOST_HELD
        if self.room > 0:
            self.flush()

    def flush(self) -> None:
        room = 2 * LONGEST
        for size, record in self.held.values():
            if (room := room - size) >= 0:
                send(record)
        self.held.clear()

    def as_submit(self) -> ModuleType:
        """In place of the handout's submit.py."""

        def submit(task: object = None, **items: object) -> None:
            for item, given in items.items():
                if (value := plain(given)) not in (None, [], ""):
                    self.post(
                        (str(task), item), {"task": str(task), "item": item, "value": json.dumps(value)}
                    )

        module = ModuleType("submit")
        vars(module).update(submit=submit)
        return module
