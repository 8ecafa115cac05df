"""Convert `amount` from one currency to another. `rates` maps a (from, to) pair to a (numerator,
denominator) fraction. A conversion uses that pair's rate, or else the inverse of the opposite
pair's, and rounds to the nearest integer with halves going up. If neither is listed, convert to
"USD" and then from it, rounding each time. The same currency needs no rate. Return None if there is
no way.
"""


def scale(amount, numerator, denominator):
    return (2 * amount * numerator + denominator) // (2 * denominator)


def convert_directly(amount, source, target, rates):
    if source == target:
        return amount
    if (source, target) in rates:
        numerator, denominator = rates[source, target]
        return scale(amount, numerator, denominator)
    if (target, source) in rates:
        numerator, denominator = rates[target, source]
        return scale(amount, denominator, numerator)
    return None


def convert_currency(amount, source, target, rates):
    direct = convert_directly(amount, source, target, rates)
    if direct is not None:
        return direct
    dollars = convert_directly(amount, source, "USD", rates)
    if dollars is None:
        return None
    return convert_directly(dollars, "USD", target, rates)


if __name__ == "__main__":
    convert_currency(100, "EUR", "USD", {("EUR", "USD"): (11, 10)})
    convert_currency(110, "USD", "EUR", {("EUR", "USD"): (11, 10)})
    convert_currency(7, "EUR", "EUR", {})
    convert_currency(7, "EUR", "GBP", {})
    convert_currency(5, "EUR", "GBP", {("EUR", "GBP"): (1, 2)})
    convert_currency(4, "EUR", "GBP", {("EUR", "GBP"): (1, 3)})
    convert_currency(0, "EUR", "GBP", {("EUR", "GBP"): (4, 5)})
    convert_currency(5, "EUR", "JPY", {("EUR", "USD"): (3, 2), ("USD", "JPY"): (9, 1)})
    convert_currency(5, "EUR", "JPY", {("EUR", "USD"): (3, 2)})
    convert_currency(5, "EUR", "JPY", {("USD", "JPY"): (9, 1)})
    convert_currency(10, "EUR", "GBP", {("EUR", "GBP"): (2, 1), ("GBP", "EUR"): (1, 3)})
