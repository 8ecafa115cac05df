"""Return `base` with `patch` applied. A value of None in the patch removes its key, if present.
Where both values are dicts they are merged by the same rules; any other value in the patch is taken
as it is. Neither argument is changed.
"""


def deep_merge(base, patch):
    merged = dict(base)
    for key, value in patch.items():
        if value is None:
            merged.pop(key, None)
        elif isinstance(value, dict) and isinstance(base.get(key), dict):
            merged[key] = deep_merge(base[key], value)
        else:
            merged[key] = value
    return merged


if __name__ == "__main__":
    deep_merge({"a": 1}, {"b": 2})
    deep_merge({"a": {"x": 1}}, {"a": {"y": 2}})
    deep_merge({}, {})
    deep_merge({"a": 1, "b": 2}, {"a": None})
    deep_merge({"a": 1}, {"z": None})
    deep_merge({"a": 1}, {"a": {"x": 1}})
    deep_merge({"a": {"x": 1}}, {"a": 0})
    deep_merge({"a": {"x": 1, "y": 2}}, {"a": {"x": None, "y": 3}})
    deep_merge({}, {"a": {"x": 1}})
    deep_merge({"a": [1], "b": 1}, {"a": [2], "b": 3})
