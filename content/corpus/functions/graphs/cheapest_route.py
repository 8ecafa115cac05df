"""Given two-way (town, town, cost) `roads` with positive costs, return the lowest total cost from
`start` to `goal` (0 if they are the same), or None if there is no route. Towns in `closed` cannot
be entered, though one may start there.
"""


def neighbours_of(roads):
    neighbours = {}
    for first, second, cost in roads:
        neighbours.setdefault(first, []).append((second, cost))
        neighbours.setdefault(second, []).append((first, cost))
    return neighbours


def cheapest_route(roads, start, goal, closed):
    neighbours = neighbours_of(roads)
    frontier = {start: 0}
    settled = set(closed)
    while frontier:
        town = min(frontier, key=frontier.get)
        spent = frontier.pop(town)
        if town == goal:
            return spent
        settled.add(town)
        for other, cost in neighbours.get(town, []):
            if other not in settled:
                total = spent + cost
                frontier[other] = min(total, frontier.get(other, total))
    return None


if __name__ == "__main__":
    cheapest_route([(1, 2, 5), (2, 3, 4)], 1, 3, [])
    cheapest_route([(1, 2, 1), (2, 3, 1), (1, 3, 5)], 1, 3, [])
    cheapest_route([(1, 2, 2), (2, 3, 9), (1, 3, 5)], 1, 3, [])
    cheapest_route([(1, 2, 7)], 2, 1, [])
    cheapest_route([], 1, 1, [])
    cheapest_route([], 1, 2, [])
    cheapest_route([(1, 2, 1), (3, 4, 1)], 1, 4, [])
    cheapest_route([(1, 2, 1), (2, 3, 1), (1, 3, 5)], 1, 3, [2])
    cheapest_route([(1, 2, 3)], 1, 2, [2])
    cheapest_route([(1, 2, 3)], 1, 2, [1])
    cheapest_route([(1, 2, 8), (1, 2, 3), (2, 3, 1)], 1, 3, [])
