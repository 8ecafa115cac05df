"""Return how many units to order. Nothing is ordered while `on_hand` plus `incoming` is above
`reorder_point`. Otherwise order enough to bring that sum up to `target`, which is never below
`reorder_point`.
"""


def reorder_quantity(on_hand, incoming, reorder_point, target):
    available = on_hand + incoming
    if available > reorder_point:
        return 0
    return target - available


if __name__ == "__main__":
    reorder_quantity(3, 2, 10, 50)
    reorder_quantity(30, 0, 10, 50)
    reorder_quantity(10, 0, 10, 50)
    reorder_quantity(11, 0, 10, 50)
    reorder_quantity(5, 5, 10, 40)
    reorder_quantity(5, 6, 10, 40)
    reorder_quantity(0, 0, 0, 12)
    reorder_quantity(0, 9, 10, 10)
    reorder_quantity(80, 5, 10, 50)
    reorder_quantity(1, 20, 10, 50)
    reorder_quantity(1, 0, 0, 12)
