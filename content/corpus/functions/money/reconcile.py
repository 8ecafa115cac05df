"""Match `bank` entries to `ledger` entries, all (day, cents) tuples. Each bank entry, in order,
takes the unused ledger entry of the same amount that is nearest in days and at most 3 days away,
the earlier in the list on a tie. Return a tuple of the unmatched bank entries and the unused ledger
entries, both in their original order. The arguments are left unchanged.
"""


def days_apart(first, second):
    return abs(first[0] - second[0])


def best_match(entry, candidates):
    close = [
        other for other in candidates if other[1] == entry[1] and days_apart(entry, other) <= 3
    ]
    return min(close, key=lambda other: days_apart(entry, other), default=None)


def reconcile(bank, ledger):
    unused = list(ledger)
    unmatched = []
    for entry in bank:
        match = best_match(entry, unused)
        if match is None:
            unmatched.append(entry)
        else:
            unused.remove(match)
    return unmatched, unused


if __name__ == "__main__":
    reconcile([(1, 50)], [(2, 50)])
    reconcile([(1, 50)], [(1, 60)])
    reconcile([], [])
    reconcile([], [(1, 5)])
    reconcile([(1, 50)], [(4, 50)])
    reconcile([(1, 50)], [(5, 50)])
    reconcile([(9, 50)], [(2, 50)])
    reconcile([(5, 50)], [(3, 50), (6, 50)])
    reconcile([(5, 50)], [(6, 50), (4, 50)])
    reconcile([(1, 50), (2, 50)], [(2, 50)])
    reconcile([(1, 10), (7, 20), (8, 5)], [(6, 20), (1, 30)])
