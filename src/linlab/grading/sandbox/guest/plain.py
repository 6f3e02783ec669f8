import numbers


def plain(value):  # type: ignore[no-untyped-def]
    """A copy that JSON can hold. A row or a column becomes a flat list."""
    if hasattr(value, "columns") and hasattr(value, "values"):  # pandas
        value = value.values
    for method in ("toarray", "tolist"):  # SciPy; NumPy, pandas, torch, sympy
        if hasattr(value, method):
            value = getattr(value, method)()
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    if value is None or isinstance(value, bool) or hasattr(value, "encode"):
        return value
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, dict):
        return {"{}".format(plain(key)): plain(item) for key, item in value.items()}  # noqa: UP032
    if hasattr(value, "__iter__"):
        items = [plain(item) for item in value]
        if all(isinstance(item, list) and len(item) == 1 for item in items):
            return [item[0] for item in items]
        return items[0] if len(items) == 1 and isinstance(items[0], list) else items
    try:
        number = complex(value)
    except (TypeError, ValueError, AttributeError):
        return str(value)
    if number.imag:
        return str(number)
    return number.real if abs(number.real) < float("inf") else repr(number.real)
