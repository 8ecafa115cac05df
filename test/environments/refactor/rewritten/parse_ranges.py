def parse_ranges(text):
    pages = set()
    for part in text.split(","):
        match part.strip().split("-"):
            case [page] if page.isdigit():
                pages.add(int(page))
            case [start, end] if start.isdigit() and end.isdigit() and int(start) <= int(end):
                pages |= set(range(int(start), int(end) + 1))
            case _:
                return None
    return sorted(pages)
