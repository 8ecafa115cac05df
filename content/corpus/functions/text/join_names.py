"""Join names as in a sentence: "A", "A and B", "A, B and C". No names give an empty string."""


def join_names(names):
    if len(names) < 2:
        return "".join(names)
    return ", ".join(names[:-1]) + " and " + names[-1]


if __name__ == "__main__":
    join_names(["Ana", "Ben", "Chen"])
    join_names(["Ana", "Ben"])
    join_names(["Ana"])
    join_names([])
    join_names(["d", "c", "b", "a"])
    join_names(["x", "x"])
    join_names(["red", "green", "blue", "cyan", "pink"])
    join_names(["salt", "black pepper"])
    join_names(["Jo Li"])
    join_names(["a", "b", "a"])
