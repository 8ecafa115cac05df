"""Format a number of cents as dollars, such as "$1,234.50", with a comma between thousands and
always two decimals. A negative amount starts with "-$".
"""


def format_cents(amount):
    dollars, cents = divmod(abs(amount), 100)
    sign = "-" if amount < 0 else ""
    return f"{sign}${dollars:,}.{cents:02d}"


if __name__ == "__main__":
    format_cents(1999)
    format_cents(123450)
    format_cents(0)
    format_cents(5)
    format_cents(-1)
    format_cents(-250)
    format_cents(99)
    format_cents(100)
    format_cents(100000000)
    format_cents(-123456)
