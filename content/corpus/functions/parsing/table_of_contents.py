"""Return the numbered headings of Markdown `lines`, such as "1 Intro" and "1.2 Setup". A heading
starts with one to three "#" and a space; its title is the rest, stripped. Each heading raises the
counter of its level and resets deeper ones; a level that was skipped shows as 0. A line that starts
with "~~~" opens or closes a code block, within which there are no headings.
"""


def heading_level(line):
    level = len(line) - len(line.lstrip("#"))
    return level if level <= 3 and line[level : level + 1] == " " else 0


def outside_code(lines):
    prose = []
    in_code = False
    for line in lines:
        if line.startswith("~~~"):
            in_code = not in_code
        elif not in_code:
            prose.append(line)
    return prose


def table_of_contents(lines):
    counters = []
    entries = []
    for line in outside_code(lines):
        level = heading_level(line)
        if level > 0:
            counters = (counters + [0] * level)[:level]
            counters[-1] += 1
            number = ".".join(str(counter) for counter in counters)
            entries.append(f"{number} {line[level:].strip()}")
    return entries


if __name__ == "__main__":
    table_of_contents(["# A", "## B", "## C"])
    table_of_contents(["# A", "text", "# B"])
    table_of_contents([])
    table_of_contents(["# A", "## B", "# C", "## D"])
    table_of_contents(["## A"])
    table_of_contents(["# A", "### B"])
    table_of_contents(["#### A", "# B"])
    table_of_contents(["#A", "#", " # B"])
    table_of_contents(["~~~", "# A", "~~~", "# B"])
    table_of_contents(["# A", "~~~py", "# B"])
    table_of_contents(["#   Wide  "])
    table_of_contents(["# A", "## B", "### C", "## D"])
