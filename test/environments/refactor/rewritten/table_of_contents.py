import re

HEADING = re.compile(r"^(?P<marks>#{1,3}) (?P<title>.*)$")
FENCE = "~~~"


def table_of_contents(lines):
    counters, toc = [], []
    inside_fence = False
    for line in lines:
        if line.startswith(FENCE):
            inside_fence = not inside_fence
            continue
        match = None if inside_fence else HEADING.match(line)
        if match is None:
            continue
        depth = len(match["marks"])
        counters = (counters + [0] * depth)[:depth]
        counters[-1] += 1
        toc.append(f"{'.'.join(map(str, counters))} {match['title'].strip()}")
    return toc
