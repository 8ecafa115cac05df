"""Return `text` unchanged if it has at most `width` characters. Otherwise cut it and append "..."
so that the result has exactly `width` characters. `width` is at least 3.
"""


def truncate(text, width):
    if len(text) <= width:
        return text
    return text[: width - 3] + "..."


if __name__ == "__main__":
    truncate("hello world", 8)
    truncate("hi", 8)
    truncate("hello", 5)
    truncate("hello!", 5)
    truncate("", 3)
    truncate("abcd", 3)
    truncate("abc", 3)
    truncate("release notes", 12)
    truncate("release notes", 14)
    truncate("abcdefgh", 4)
