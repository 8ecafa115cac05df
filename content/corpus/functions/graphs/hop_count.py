"""`graph` maps a node to the list of nodes it links to; a node with no links may be missing. Return
the fewest links to follow from `start` to `goal` (0 if they are the same), or None if there is no
route.
"""

from collections import deque


def hop_count(graph, start, goal):
    distances = {start: 0}
    queue = deque([start])
    while queue:
        node = queue.popleft()
        if node == goal:
            return distances[node]
        for neighbour in graph.get(node, []):
            if neighbour not in distances:
                distances[neighbour] = distances[node] + 1
                queue.append(neighbour)
    return None


if __name__ == "__main__":
    hop_count({1: [2], 2: [3]}, 1, 3)
    hop_count({1: [2]}, 1, 2)
    hop_count({1: [2]}, 2, 1)
    hop_count({}, 1, 1)
    hop_count({}, 1, 2)
    hop_count({1: [2], 2: [1]}, 1, 3)
    hop_count({1: [2, 3], 2: [5], 3: [4], 4: [5]}, 1, 5)
    hop_count({1: [2, 3], 2: [3]}, 1, 3)
    hop_count({1: [1, 2], 2: [3], 3: [1, 4]}, 1, 4)
    hop_count({"a": ["b", "c"], "c": ["d"]}, "a", "d")
