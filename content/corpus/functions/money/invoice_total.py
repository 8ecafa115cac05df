"""Return an invoice's total in cents. Each line is a (unit price in cents, quantity) tuple, and a
line of 10 or more units gets 5% off, the discount being rounded down. Tax of `tax_percent` is added
to the sum of the lines, rounded to the nearest cent with halves going up. Shipping of 499, untaxed,
is added if that sum before tax is above 0 and below 5000.
"""


def line_total(price, quantity):
    gross = price * quantity
    if quantity >= 10:
        return gross - gross * 5 // 100
    return gross


def tax_on(cents, percent):
    return (cents * percent + 50) // 100


def invoice_total(lines, tax_percent):
    subtotal = sum(line_total(price, quantity) for price, quantity in lines)
    shipping = 499 if 0 < subtotal < 5000 else 0
    return subtotal + tax_on(subtotal, tax_percent) + shipping


if __name__ == "__main__":
    invoice_total([(1000, 2)], 10)
    invoice_total([(2500, 2), (300, 1)], 20)
    invoice_total([], 20)
    invoice_total([(100, 10)], 0)
    invoice_total([(100, 9)], 0)
    invoice_total([(33, 11)], 7)
    invoice_total([(5000, 1)], 0)
    invoice_total([(4999, 1)], 10)
    invoice_total([(1, 1)], 50)
    invoice_total([(1, 1)], 49)
    invoice_total([(520, 10)], 5)
    invoice_total([(900, 20), (50, 3)], 8)
