"""`recipes` maps an assembly to a non-empty dict of its parts and their positive counts; parts may
be assemblies too, with no cycles. Anything without a recipe is a raw part. Return how many of
`product` can be made from the raw parts in `stock` (absent means 0). Assemblies in stock are not
used. For a raw `product`, that is its own stock.
"""


def raw_parts(item, recipes):
    if item not in recipes:
        return {item: 1}
    totals = {}
    for part, count in recipes[item].items():
        for raw, each in raw_parts(part, recipes).items():
            totals[raw] = totals.get(raw, 0) + count * each
    return totals


def buildable_units(product, recipes, stock):
    needed = raw_parts(product, recipes)
    return min(stock.get(raw, 0) // count for raw, count in needed.items())


if __name__ == "__main__":
    buildable_units("desk", {"desk": {"leg": 4, "top": 1}}, {"leg": 9, "top": 5})
    buildable_units("desk", {"desk": {"leg": 4, "top": 1}}, {"leg": 40, "top": 3})
    buildable_units("desk", {"desk": {"leg": 4, "top": 1}}, {"leg": 8})
    buildable_units("leg", {}, {"leg": 7})
    buildable_units("leg", {}, {})
    buildable_units("a", {"a": {"b": 2}, "b": {"c": 3}}, {"c": 18})
    buildable_units("a", {"a": {"b": 2}, "b": {"c": 3}}, {"c": 17, "b": 50})
    buildable_units("a", {"a": {"b": 1, "c": 2}, "b": {"c": 3}}, {"c": 20})
    buildable_units("a", {"a": {"b": 1}}, {"a": 5, "b": 1})
    buildable_units("b", {"a": {"b": 2}, "b": {"c": 3}}, {"c": 9})
