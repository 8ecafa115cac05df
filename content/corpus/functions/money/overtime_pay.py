"""Return the week's pay for `hours` at `rate` cents an hour. Hours beyond the first 40 are paid at
one and a half times the rate, and the total is rounded down to a whole cent.
"""


def overtime_pay(hours, rate):
    regular = min(hours, 40)
    overtime = hours - regular
    return regular * rate + overtime * rate * 3 // 2


if __name__ == "__main__":
    overtime_pay(30, 1000)
    overtime_pay(45, 1000)
    overtime_pay(40, 1500)
    overtime_pay(41, 1500)
    overtime_pay(39, 1500)
    overtime_pay(0, 2000)
    overtime_pay(41, 999)
    overtime_pay(60, 1)
    overtime_pay(43, 7)
    overtime_pay(50, 0)
