"""Return how many pages are needed to show `total` items with `per_page` on each. An empty list
still takes one page. Return None if `per_page` is not positive.
"""


def page_count(total, per_page):
    if per_page <= 0:
        return None
    return max(1, (total + per_page - 1) // per_page)


if __name__ == "__main__":
    page_count(25, 10)
    page_count(30, 10)
    page_count(31, 10)
    page_count(0, 10)
    page_count(1, 10)
    page_count(10, 10)
    page_count(11, 10)
    page_count(7, 1)
    page_count(5, 0)
    page_count(5, -2)
    page_count(99, 25)
    page_count(0, 1)
