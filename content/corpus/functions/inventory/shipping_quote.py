"""Return the cost in cents of shipping parcels, each a (grams, (length, width, height)) tuple in
centimetres. A parcel's billable grams are the larger of its weight and its volume divided by 5,
rounded down. It costs 400 for up to 1000 billable grams and 150 for each further started 500, plus
700 if its longest side is over 60. Return None if any parcel really weighs over 20000 grams.
"""


def billable_grams(grams, sides):
    length, width, height = sides
    return max(grams, length * width * height // 5)


def parcel_cost(grams, sides):
    extra_grams = max(billable_grams(grams, sides) - 1000, 0)
    cost = 400 + (extra_grams + 499) // 500 * 150
    return cost + 700 if max(sides) > 60 else cost


def shipping_quote(parcels):
    if any(grams > 20000 for grams, _ in parcels):
        return None
    return sum(parcel_cost(grams, sides) for grams, sides in parcels)


if __name__ == "__main__":
    shipping_quote([(500, (10, 10, 10))])
    shipping_quote([(1800, (10, 10, 10))])
    shipping_quote([])
    shipping_quote([(1000, (1, 1, 1))])
    shipping_quote([(1001, (1, 1, 1))])
    shipping_quote([(1500, (1, 1, 1))])
    shipping_quote([(1501, (1, 1, 1))])
    shipping_quote([(100, (30, 20, 25))])
    shipping_quote([(100, (60, 2, 2))])
    shipping_quote([(100, (2, 61, 2))])
    shipping_quote([(20000, (5, 5, 5))])
    shipping_quote([(10, (1, 1, 1)), (20001, (5, 5, 5))])
    shipping_quote([(10, (50, 50, 50)), (900, (5, 5, 5))])
    shipping_quote([(20001, (5, 5, 5))])
