"""Return the upper-case first letters of the first and last words of `name`: one letter if it has a
single word, and "?" if it has none. Words are separated by any white space.
"""


def initials(name):
    words = name.upper().split()
    if not words:
        return "?"
    if len(words) == 1:
        return words[0][0]
    return words[0][0] + words[-1][0]


if __name__ == "__main__":
    initials("ana silva")
    initials("Ben")
    initials("mary jane doe")
    initials("")
    initials("   ")
    initials("  li   wei ")
    initials("x")
    initials("a b c d")
    initials("Jean-Luc martin")
    initials(" solo ")
