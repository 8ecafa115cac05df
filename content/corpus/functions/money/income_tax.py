"""Return the tax on `income` under progressive `brackets`: (threshold, percent) pairs with distinct
thresholds, in any order. Each percent applies to the part of the income above its threshold and up
to the next one. Only the final total is rounded down. The list is left unchanged.
"""


def income_tax(income, brackets):
    hundredths = 0
    untaxed = income
    for threshold, percent in sorted(brackets, reverse=True):
        if untaxed <= threshold:
            continue
        hundredths += (untaxed - threshold) * percent
        untaxed = threshold
    return hundredths // 100


if __name__ == "__main__":
    income_tax(500, [(0, 10)])
    income_tax(1500, [(0, 10), (1000, 20)])
    income_tax(1000, [(0, 10), (1000, 20)])
    income_tax(0, [(0, 10)])
    income_tax(900, [])
    income_tax(400, [(500, 30)])
    income_tax(501, [(500, 100)])
    income_tax(3000, [(2000, 40), (0, 0), (1000, 20)])
    income_tax(10, [(0, 15), (5, 25)])
    income_tax(700, [(0, 10), (1000, 20)])
    income_tax(99, [(0, 1)])
