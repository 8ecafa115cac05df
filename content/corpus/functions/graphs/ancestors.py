"""`parents` maps each node of a tree, except the root, to its parent. Return the ancestors of
`node`, from the root down to its parent. The root and unknown nodes have none.
"""


def ancestors(parents, node):
    chain = []
    current = node
    while current in parents:
        current = parents[current]
        chain.append(current)
    return chain[::-1]


if __name__ == "__main__":
    ancestors({"b": "a", "c": "b"}, "c")
    ancestors({"b": "a", "c": "b"}, "b")
    ancestors({"b": "a"}, "a")
    ancestors({}, "x")
    ancestors({"b": "a"}, "z")
    ancestors({2: 1, 3: 1, 4: 3}, 4)
    ancestors({2: 1, 3: 1, 4: 3}, 2)
    ancestors({1: 0, 2: 1, 3: 2, 4: 3}, 4)
    ancestors({1: 9, 9: 5, 5: 7}, 1)
    ancestors({1: 0}, 1)
