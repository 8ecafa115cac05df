"""Check `record` against `rules`, a dict from field name to (kind, low, high, required). Return a
dict from each faulty field to its first fault: "missing" if it is required but absent or None (an
optional one is then fine); "type" unless it is an integer for kind "int" (booleans are not) or a
string for kind "str"; "range" if the integer, or the string's length, is outside `low` to `high`
inclusive. A field with no rule is "unknown".
"""


def has_kind(value, kind):
    if kind == "str":
        return isinstance(value, str)
    return isinstance(value, int) and not isinstance(value, bool)


def fault_of(value, rule):
    kind, low, high, required = rule
    if value is None:
        return "missing" if required else None
    if not has_kind(value, kind):
        return "type"
    size = len(value) if kind == "str" else value
    return None if low <= size <= high else "range"


def check_record(record, rules):
    faults = {field: "unknown" for field in record if field not in rules}
    for field, rule in rules.items():
        fault = fault_of(record.get(field), rule)
        if fault is not None:
            faults[field] = fault
    return faults


if __name__ == "__main__":
    check_record({"n": 5}, {"n": ("int", 1, 9, True)})
    check_record({"x": 1}, {"n": ("int", 1, 9, True)})
    check_record({}, {"n": ("int", 1, 9, False)})
    check_record({"n": None}, {"n": ("int", 1, 9, True)})
    check_record({"n": 0}, {"n": ("int", 1, 9, True)})
    check_record({"n": 1}, {"n": ("int", 1, 9, True)})
    check_record({"n": 9}, {"n": ("int", 1, 9, True)})
    check_record({"n": 10}, {"n": ("int", 1, 9, False)})
    check_record({"n": True}, {"n": ("int", 0, 9, True)})
    check_record({"n": "5"}, {"n": ("int", 1, 9, True)})
    check_record({"s": "abc"}, {"s": ("str", 1, 3, True)})
    check_record({"s": "", "t": 4}, {"s": ("str", 1, 3, True), "t": ("str", 0, 9, True)})
