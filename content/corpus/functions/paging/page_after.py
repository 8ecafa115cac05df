"""Return one page of the distinct `ids`, which may be in any order, as a tuple (page, next cursor).
The page holds the `limit` (positive) smallest ids greater than `cursor`, ascending; a cursor of
None starts at the beginning. The next cursor is the page's last id if more ids follow, and
otherwise None. The list is left unchanged.
"""


def page_after(ids, cursor, limit):
    ordered = sorted(ids)
    if cursor is None:
        remaining = ordered
    else:
        remaining = [item for item in ordered if item > cursor]
    page = remaining[:limit]
    if len(remaining) > limit:
        return page, page[-1]
    return page, None


if __name__ == "__main__":
    page_after([1, 2, 3, 4, 5], None, 2)
    page_after([1, 2, 3, 4, 5], 2, 2)
    page_after([1, 2, 3, 4], 2, 2)
    page_after([], None, 3)
    page_after([5, 1, 9, 3], None, 3)
    page_after([5, 1, 9, 3], 4, 1)
    page_after([1, 2], 2, 5)
    page_after([0, 1, 2], 0, 5)
    page_after([-1, 0, 1], None, 2)
    page_after([30, 10, 20], 5, 9)
