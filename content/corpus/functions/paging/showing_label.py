"""Return a label such as "11-20 of 45" for the items on page `page`, counting pages and items from
1. The last page may be short. Return "No results" if the page has no items. `page` and `per_page`
are positive.
"""


def showing_label(page, per_page, total):
    first = (page - 1) * per_page + 1
    if first > total:
        return "No results"
    last = min(page * per_page, total)
    return f"{first}-{last} of {total}"


if __name__ == "__main__":
    showing_label(2, 10, 45)
    showing_label(5, 10, 45)
    showing_label(1, 10, 45)
    showing_label(6, 10, 45)
    showing_label(1, 10, 0)
    showing_label(1, 10, 1)
    showing_label(2, 10, 10)
    showing_label(2, 10, 11)
    showing_label(3, 5, 15)
    showing_label(4, 1, 9)
