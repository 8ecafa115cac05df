"""Return the cost of selling `quantity` units from `lots`, a list of (units, unit cost) tuples that
is used up from the front, together with the lots that remain, as a tuple (cost, lots). Emptied lots
are dropped. Return None if there are too few units. The list is left unchanged.
"""


def fifo_cost(lots, quantity):
    remaining = list(lots)
    needed = quantity
    cost = 0
    while needed > 0:
        if not remaining:
            return None
        units, unit_cost = remaining.pop(0)
        taken = min(units, needed)
        cost += taken * unit_cost
        needed -= taken
        if units > taken:
            remaining.insert(0, (units - taken, unit_cost))
    return cost, remaining


if __name__ == "__main__":
    fifo_cost([(5, 10)], 2)
    fifo_cost([(2, 10), (5, 20)], 4)
    fifo_cost([(2, 10)], 2)
    fifo_cost([(2, 10)], 3)
    fifo_cost([], 0)
    fifo_cost([], 1)
    fifo_cost([(3, 7)], 0)
    fifo_cost([(3, 7), (1, 9)], 2)
    fifo_cost([(1, 5), (1, 6), (1, 7)], 2)
    fifo_cost([(4, 3), (4, 2), (9, 8)], 9)
