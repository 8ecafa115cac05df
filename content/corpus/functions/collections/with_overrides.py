"""Return the `defaults` dict updated with `overrides`, skipping overrides whose value is None. New
keys are added, and neither argument is changed.
"""


def with_overrides(defaults, overrides):
    settings = dict(defaults)
    for key, value in overrides.items():
        if value is not None:
            settings[key] = value
    return settings


if __name__ == "__main__":
    with_overrides({"a": 1}, {"a": 2})
    with_overrides({"a": 1}, {"b": 2})
    with_overrides({"a": 1}, {"a": None})
    with_overrides({}, {})
    with_overrides({"a": 1}, {})
    with_overrides({}, {"b": None})
    with_overrides({"a": 1}, {"a": 0})
    with_overrides({"a": None}, {"b": ""})
    with_overrides({"a": 1, "b": 2}, {"a": None, "b": 3, "c": 4})
    with_overrides({"on": True}, {"on": False})
