"""Return `name` if it is not in `taken`. Otherwise return "name (N)" with the smallest N, from 2
up, that is not taken.
"""


def unique_name(name, taken):
    candidate = name
    copy = 1
    while candidate in taken:
        copy += 1
        candidate = f"{name} ({copy})"
    return candidate


if __name__ == "__main__":
    unique_name("notes", ["todo"])
    unique_name("notes", ["notes"])
    unique_name("a", [])
    unique_name("a", ["a", "a (2)"])
    unique_name("a", ["a", "a (3)"])
    unique_name("a", ["a (2)"])
    unique_name("a", ["a", "a (1)"])
    unique_name("a", ["a (3)", "a (2)", "a"])
    unique_name("A", ["a"])
    unique_name("b (2)", ["b (2)"])
