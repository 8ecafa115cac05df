"""Return the balance in cents after `years` years. At the start of each year `deposit` is paid in;
at its end, interest of `percent` percent of the balance, rounded down, is added. The account starts
empty.
"""


def compound_balance(deposit, percent, years):
    balance = 0
    for _ in range(years):
        balance += deposit
        balance += balance * percent // 100
    return balance


if __name__ == "__main__":
    compound_balance(1000, 10, 1)
    compound_balance(1000, 10, 2)
    compound_balance(1000, 10, 0)
    compound_balance(500, 0, 4)
    compound_balance(0, 5, 3)
    compound_balance(99, 1, 1)
    compound_balance(100, 1, 1)
    compound_balance(333, 7, 3)
    compound_balance(10, 100, 3)
    compound_balance(25000, 3, 5)
