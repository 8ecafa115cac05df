"""Return `text` with every occurrence of any of the `terms` put in square brackets, ignoring ASCII
letter case. Occurrences that overlap or touch, even of the same term, share one pair of brackets.
Empty terms are ignored.
"""


def occurrences(text, term):
    return [start for start in range(len(text)) if text.startswith(term, start)]


def marked_positions(text, terms):
    marked = set()
    for term in terms:
        for start in occurrences(text.lower(), term.lower()):
            marked.update(range(start, start + len(term)))
    return marked


def highlight(text, terms):
    marked = marked_positions(text, terms)
    pieces = []
    for index, char in enumerate(text):
        if index in marked and index - 1 not in marked:
            pieces.append("[")
        pieces.append(char)
        if index in marked and index + 1 not in marked:
            pieces.append("]")
    return "".join(pieces)


if __name__ == "__main__":
    highlight("a red hat", ["red"])
    highlight("Red or red", ["RED"])
    highlight("plain", ["x"])
    highlight("", ["a"])
    highlight("abc", [])
    highlight("abcd", ["ab", "cd"])
    highlight("abcde", ["abc", "bcd"])
    highlight("aaab", ["aa"])
    highlight("abc", ["", "c"])
    highlight("a-a", ["a"])
    highlight("ab", ["abc"])
    highlight(" red hat", ["red"])
