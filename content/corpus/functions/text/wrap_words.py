"""Wrap the words of `text` into lines of at most `width` characters, with one space between words
and as many words on each line as fit. A word longer than `width` gets a line of its own. Return the
list of lines, which is empty if there are no words.
"""


def wrap_words(text, width):
    lines = []
    current = ""
    for word in text.split():
        if not current:
            current = word
        elif len(current) + 1 + len(word) <= width:
            current += " " + word
        else:
            lines.append(current)
            current = word
    if current:
        lines.append(current)
    return lines


if __name__ == "__main__":
    wrap_words("the quick brown fox", 10)
    wrap_words("one two", 20)
    wrap_words("", 5)
    wrap_words("   ", 5)
    wrap_words("ab cd", 5)
    wrap_words("ab cd", 4)
    wrap_words("enormous a b", 3)
    wrap_words("a enormous b", 3)
    wrap_words(" a   b  c ", 3)
    wrap_words("x", 1)
    wrap_words("aa b cc d ee", 4)
    wrap_words("aaa bb cccc d", 5)
