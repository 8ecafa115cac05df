"""Search `titles` for those that contain every word of `query` as a substring, ignoring case (an
empty query matches all). Order the matches by length, then as Python orders strings, and show two
to a page. A `page` outside the range from 1 to the last page is moved to the nearest end; no
matches still make one page. Return a tuple (titles on the page, page number, page count).
"""


def matches(title, query):
    return all(word in title.lower() for word in query.lower().split())


def count_pages(total, per_page):
    return max((total + per_page - 1) // per_page, 1)


def search_page(titles, query, page):
    per_page = 2
    found = [title for title in titles if matches(title, query)]
    found.sort(key=lambda title: (len(title), title))
    pages = count_pages(len(found), per_page)
    current = min(max(page, 1), pages)
    start = (current - 1) * per_page
    return found[start : start + per_page], current, pages


if __name__ == "__main__":
    search_page(["red hat", "blue hat", "red cap"], "hat", 1)
    search_page(["ccc", "a", "bb"], "", 2)
    search_page([], "x", 1)
    search_page(["a", "b"], "z", 3)
    search_page(["Red Hat", "red cap"], "HAT red", 1)
    search_page(["d", "c", "b", "a"], "", 2)
    search_page(["d", "c", "b", "a"], "", 3)
    search_page(["d", "c", "b"], "", 0)
    search_page(["aaa", "za", "ab", "x"], "a", 1)
    search_page(["a", "b", "c", "d", "e"], "", 9)
