"""Each expense is a (payer, cents, sharers) tuple, with a non-empty list of distinct sharers. The
cost is split evenly, and leftover cents go one each to the alphabetically first sharers. Return a
dict from each person to what they paid less what they owe, leaving out those at 0. The arguments
are left unchanged.
"""


def shares_of(cents, sharers):
    base, leftover = divmod(cents, len(sharers))
    return {
        person: base + 1 if position < leftover else base
        for position, person in enumerate(sorted(sharers))
    }


def without_zeros(balances):
    return {person: balance for person, balance in balances.items() if balance != 0}


def settle_up(expenses):
    balances = {}
    for payer, cents, sharers in expenses:
        balances[payer] = balances.get(payer, 0) + cents
        for person, share in shares_of(cents, sharers).items():
            balances[person] = balances.get(person, 0) - share
    return without_zeros(balances)


if __name__ == "__main__":
    settle_up([("a", 100, ["a", "b"])])
    settle_up([("a", 90, ["b", "c"])])
    settle_up([])
    settle_up([("a", 50, ["a"])])
    settle_up([("c", 100, ["c", "b", "a"])])
    settle_up([("a", 101, ["a", "b", "c"])])
    settle_up([("a", 40, ["b"]), ("b", 40, ["a"])])
    settle_up([("a", 1, ["c", "b"])])
    settle_up([("a", 60, ["a", "b"]), ("a", 30, ["b", "c"])])
    settle_up([("b", 10, ["a", "b"]), ("c", 7, ["b", "a"])])
