"""Return the fee in cents for a payment that is `days_late` days late (negative if early). The
first 3 days are free, each further day costs 150, and the fee never exceeds half of `balance`,
rounded down.
"""


def late_fee(days_late, balance):
    charged_days = max(days_late - 3, 0)
    return min(charged_days * 150, balance // 2)


if __name__ == "__main__":
    late_fee(5, 10000)
    late_fee(30, 1000)
    late_fee(0, 10000)
    late_fee(3, 10000)
    late_fee(4, 10000)
    late_fee(-2, 10000)
    late_fee(4, 300)
    late_fee(4, 299)
    late_fee(10, 0)
    late_fee(13, 50000)
