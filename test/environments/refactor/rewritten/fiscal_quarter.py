MONTHS_PER_YEAR = 12
MONTHS_PER_QUARTER = 3


def fiscal_quarter(month, first_month):
    if month not in range(1, MONTHS_PER_YEAR + 1):
        return None
    quarter_index, _ = divmod((month - first_month) % MONTHS_PER_YEAR, MONTHS_PER_QUARTER)
    return quarter_index + 1
