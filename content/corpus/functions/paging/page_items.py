"""Return the items on page number `page`, counting from 1, with `per_page` items to a page. The
last page may be short. Return an empty list if the page is past the end or `page` is below 1.
`per_page` is positive.
"""


def page_items(items, page, per_page):
    if page < 1:
        return []
    start = (page - 1) * per_page
    return items[start : start + per_page]


if __name__ == "__main__":
    page_items([1, 2, 3, 4, 5], 1, 2)
    page_items([1, 2, 3, 4, 5], 2, 2)
    page_items([1, 2, 3, 4, 5], 3, 2)
    page_items([1, 2, 3, 4, 5], 4, 2)
    page_items([1, 2, 3, 4, 5], 0, 2)
    page_items([1, 2, 3, 4, 5], -1, 2)
    page_items([], 1, 3)
    page_items(["a", "b", "c"], 3, 1)
    page_items(["a", "b", "c"], 1, 10)
    page_items([9, 8, 7, 6, 5, 4, 3], 2, 3)
