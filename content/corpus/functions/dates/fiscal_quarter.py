"""Return the fiscal quarter (1 to 4) that holds `month`, for a fiscal year that begins in
`first_month`. Months are numbered 1 to 12; return None if `month` is outside that range.
"""


def fiscal_quarter(month, first_month):
    if not 1 <= month <= 12:
        return None
    return (month - first_month) % 12 // 3 + 1


if __name__ == "__main__":
    fiscal_quarter(5, 1)
    fiscal_quarter(2, 4)
    fiscal_quarter(1, 1)
    fiscal_quarter(3, 1)
    fiscal_quarter(4, 1)
    fiscal_quarter(12, 1)
    fiscal_quarter(4, 4)
    fiscal_quarter(3, 4)
    fiscal_quarter(1, 10)
    fiscal_quarter(12, 10)
    fiscal_quarter(0, 1)
    fiscal_quarter(13, 1)
