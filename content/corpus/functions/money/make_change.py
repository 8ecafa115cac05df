"""Pay out `amount` from a till, given as a dict from coin value to the number of such coins. Go
from the largest coin to the smallest, always taking as many as fit and are available. Return a dict
of the coins used and their counts (none of them 0), or None if this method leaves something unpaid.
The till is left unchanged.
"""


def make_change(amount, till):
    change = {}
    owed = amount
    for coin in sorted(till, reverse=True):
        count = min(owed // coin, till[coin])
        if count > 0:
            change[coin] = count
            owed -= coin * count
    if owed > 0:
        return None
    return change


if __name__ == "__main__":
    make_change(30, {25: 2, 5: 3})
    make_change(30, {10: 2, 5: 4})
    make_change(0, {5: 1})
    make_change(3, {5: 2})
    make_change(1, {})
    make_change(30, {25: 1, 10: 3})
    make_change(12, {1: 20, 10: 1})
    make_change(10, {10: 0, 5: 2})
    make_change(11, {5: 2})
    make_change(4, {50: 1, 2: 2})
    make_change(68, {1: 5, 25: 4, 5: 1, 10: 1})
