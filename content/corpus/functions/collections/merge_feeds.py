"""Merge two lists of (time, text) events, each already in time order, into one list in time order.
On equal times the events of `first` come before those of `second`. Return at most the earliest
`limit` events.
"""


def merge_feeds(first, second, limit):
    merged = []
    first_at = 0
    second_at = 0
    while first_at < len(first) and second_at < len(second):
        if first[first_at][0] <= second[second_at][0]:
            merged.append(first[first_at])
            first_at += 1
        else:
            merged.append(second[second_at])
            second_at += 1
    return (merged + first[first_at:] + second[second_at:])[:limit]


if __name__ == "__main__":
    merge_feeds([(1, "a"), (4, "b")], [(2, "c")], 9)
    merge_feeds([(3, "a")], [(1, "b"), (5, "c")], 2)
    merge_feeds([], [], 3)
    merge_feeds([(1, "a")], [], 3)
    merge_feeds([], [(1, "b"), (2, "c")], 3)
    merge_feeds([(2, "z")], [(2, "a")], 2)
    merge_feeds([(1, "a")], [(2, "b")], 0)
    merge_feeds([(1, "a"), (2, "b"), (3, "c")], [(9, "d")], 4)
    merge_feeds([(7, "a")], [(1, "b"), (2, "c"), (3, "d")], 4)
    merge_feeds([(1, "a"), (3, "b")], [(2, "c"), (3, "a")], 3)
