"""Return the value at a dot-separated `path` in nested dicts and lists. In a dict a step is a key;
in a list it must be all digits and is an index. Return `default` if any step cannot be taken. A
stored None is returned as it is.
"""


def get_path(data, path, default):
    current = data
    for step in path.split("."):
        if isinstance(current, dict) and step in current:
            current = current[step]
        elif isinstance(current, list) and step.isdigit() and int(step) < len(current):
            current = current[int(step)]
        else:
            return default
    return current


if __name__ == "__main__":
    get_path({"a": {"b": 2}}, "a.b", 0)
    get_path({"a": [5, 6]}, "a.1", 0)
    get_path({"a": [5, 6]}, "a.2", -1)
    get_path({"a": [5, 6]}, "a.-1", 0)
    get_path({"a": 1}, "b", "none")
    get_path({"a": 1}, "a.b", 9)
    get_path({"a": None}, "a", 9)
    get_path([{"id": 7}], "0.id", 0)
    get_path({"0": "x"}, "0", "")
    get_path({"a": "text"}, "a.0", "?")
    get_path([], "0", 4)
    get_path({"a": ["x"]}, "a.x", 3)
