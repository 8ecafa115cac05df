"""Return the cents in a price such as "$1,234.5". Commas are ignored wherever they are. What
remains must be an optional "$", one or more digits, and optionally a dot with one or two digits;
otherwise return None.
"""


def parse_price(text):
    plain = text.replace(",", "").removeprefix("$")
    dollars, dot, decimals = plain.partition(".")
    if not dollars.isdigit():
        return None
    if not dot:
        return int(dollars) * 100
    if not decimals.isdigit() or len(decimals) > 2:
        return None
    return int(dollars) * 100 + int(decimals.ljust(2, "0"))


if __name__ == "__main__":
    parse_price("$12.34")
    parse_price("7")
    parse_price("$1,234.5")
    parse_price("0.05")
    parse_price("3.")
    parse_price(".50")
    parse_price("1.234")
    parse_price("")
    parse_price("$")
    parse_price("-4")
    parse_price("1.x")
    parse_price("$1,000")
    parse_price("$$5")
    parse_price("1.2.3")
