"""Given (source, target) edges, return the sorted list of nodes that have an outgoing edge but no
incoming one, each node once.
"""


def root_nodes(edges):
    sources = {source for source, _ in edges}
    targets = {target for _, target in edges}
    return sorted(sources - targets)


if __name__ == "__main__":
    root_nodes([(1, 2), (2, 3)])
    root_nodes([(3, 2), (1, 2)])
    root_nodes([])
    root_nodes([(1, 1)])
    root_nodes([(1, 2), (2, 1)])
    root_nodes([(1, 2), (1, 3)])
    root_nodes([(5, 4)])
    root_nodes([(9, 1), (8, 2), (1, 2), (3, 7)])
    root_nodes([("b", "c"), ("a", "c"), ("c", "d")])
    root_nodes([(1, 2), (2, 1), (4, 1)])
