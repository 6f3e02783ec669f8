"""How much is read. Each limit is checked before the memory for it is asked for."""

from linlab.support.errors import InputError

LIMITS = {"bytes": 1_000_000_000, "rows": 5_000_000, "columns": 5_000, "cells": 120_000_000, "classes": 256}


def require_at_most(amount: int, what: str, where: object) -> None:
    if amount > LIMITS[what]:
        raise InputError(f"{where}: {amount:,} {what} are past the limit of {LIMITS[what]:,}. Use a part.")


def require_shape(rows: int, columns: int, where: object) -> None:
    require_at_most(rows, "rows", where)
    require_at_most(columns, "columns", where)
    require_at_most(rows * columns, "cells", where)
