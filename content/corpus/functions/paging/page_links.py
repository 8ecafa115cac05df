"""Return the links of a pager, in order: page 1, page `last`, and every page within `radius` of
`current`, each once. Where exactly one page is missing between two links it is shown too; where
more are missing, one "..." stands in for them. `current` is from 1 to `last`.
"""


def page_links(current, last, radius):
    nearby = range(max(current - radius, 1), min(current + radius, last) + 1)
    links = []
    previous = 0
    for page in sorted({1, last, *nearby}):
        if page - previous == 2:
            links.append(page - 1)
        elif page - previous > 2:
            links.append("...")
        links.append(page)
        previous = page
    return links


if __name__ == "__main__":
    page_links(10, 20, 1)
    page_links(1, 5, 1)
    page_links(1, 1, 2)
    page_links(4, 9, 1)
    page_links(5, 9, 1)
    page_links(9, 9, 2)
    page_links(2, 3, 0)
    page_links(3, 5, 0)
    page_links(6, 12, 0)
    page_links(1, 2, 5)
    page_links(7, 10, 1)
