"""Go through the (order id, item, quantity) orders in turn, filling each one completely if enough
of its item is left in `stock`, and otherwise not at all. Quantities are positive, and unknown items
have no stock. Return a tuple of the ids not filled and the stock left, without items whose count is
0. `stock` is left unchanged.
"""


def fill_orders(stock, orders):
    left = dict(stock)
    unfilled = []
    for order_id, item, quantity in orders:
        if left.get(item, 0) >= quantity:
            left[item] -= quantity
        else:
            unfilled.append(order_id)
    return unfilled, {item: count for item, count in left.items() if count > 0}


if __name__ == "__main__":
    fill_orders({"pen": 5}, [(1, "pen", 2)])
    fill_orders({"pen": 5}, [(1, "pen", 6)])
    fill_orders({"pen": 5}, [(1, "pen", 5)])
    fill_orders({}, [(1, "ink", 1)])
    fill_orders({"pen": 1, "ink": 0}, [])
    fill_orders({"pen": 5}, [(1, "pen", 3), (2, "pen", 3)])
    fill_orders({"pen": 5}, [(1, "pen", 9), (2, "pen", 4)])
    fill_orders({"a": 2, "b": 3}, [(7, "b", 1), (8, "a", 2)])
    fill_orders({"a": 1}, [(3, "x", 2), (2, "a", 2)])
    fill_orders({}, [])
