"""Return (word, count) tuples for the `limit` most frequent words of `text`, the most frequent
first and ties alphabetically. Words are separated by white space, lower-cased, and stripped of the
characters . , ! and ? at both ends; those then shorter than 3 characters are ignored.
"""


def top_words(text, limit):
    counts = {}
    for token in text.lower().split():
        word = token.strip(".,!?")
        if len(word) < 3:
            continue
        counts[word] = counts.get(word, 0) + 1
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return ranked[:limit]


if __name__ == "__main__":
    top_words("red blue red", 2)
    top_words("Stop! stop, STOP.", 1)
    top_words("", 3)
    top_words("to be or not", 5)
    top_words("pear fig apple", 2)
    top_words("one two", 0)
    top_words("ok!! yes", 3)
    top_words("zoo zoo ant ant bee", 3)
    top_words("...wait a.b", 4)
    top_words("cat dog dog eel eel eel", 2)
