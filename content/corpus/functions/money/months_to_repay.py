"""Return the number of months needed to repay `debt` cents. Each month interest of `percent`
percent of the debt, rounded down, is added, and then `payment` is taken off. A debt of 0 takes 0
months. Return None if the payment does not exceed the first month's interest on a positive debt.
"""


def months_to_repay(debt, percent, payment):
    months = 0
    remaining = debt
    while remaining > 0:
        interest = remaining * percent // 100
        if payment <= interest:
            return None
        remaining += interest - payment
        months += 1
    return months


if __name__ == "__main__":
    months_to_repay(1000, 0, 300)
    months_to_repay(1000, 10, 500)
    months_to_repay(0, 5, 0)
    months_to_repay(1000, 10, 100)
    months_to_repay(1000, 10, 101)
    months_to_repay(1000, 10, 50)
    months_to_repay(100, 10, 110)
    months_to_repay(100, 10, 109)
    months_to_repay(1, 50, 1)
    months_to_repay(900, 0, 300)
    months_to_repay(5000, 2, 450)
