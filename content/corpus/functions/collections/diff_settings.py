"""Compare two dicts and return a list of (key, change) tuples sorted by key, where the change is
"added" for a key only in `new`, "removed" for one only in `old`, and "changed" for one whose value
differs. Unchanged keys and those in `ignored` are left out.
"""


def diff_settings(old, new, ignored):
    changes = []
    for key in sorted({*old, *new}):
        if key in ignored:
            continue
        if key not in old:
            changes.append((key, "added"))
        elif key not in new:
            changes.append((key, "removed"))
        elif old[key] != new[key]:
            changes.append((key, "changed"))
    return changes


if __name__ == "__main__":
    diff_settings({"a": 1}, {"a": 2}, [])
    diff_settings({"a": 1}, {"b": 1}, [])
    diff_settings({}, {}, [])
    diff_settings({"a": 1}, {"a": 1}, [])
    diff_settings({}, {"a": None}, [])
    diff_settings({"a": 0}, {}, [])
    diff_settings({"a": 1, "b": 1}, {"a": 2, "b": 0}, ["a"])
    diff_settings({"z": 1, "m": 2}, {"m": 2, "c": 3}, [])
    diff_settings({"a": 1}, {"b": 2}, ["a", "b"])
    diff_settings({"c": 1, "b": 1, "a": 1}, {"b": 5}, ["x"])
