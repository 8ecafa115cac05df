"""Return the slug of an ASCII title: its runs of letters and digits, lower-cased and joined by
hyphens, keeping only the first `max_words` runs. If that leaves nothing, return "untitled".
"""


def slugify(title, max_words):
    spaced = "".join(char if char.isalnum() else " " for char in title.lower())
    words = spaced.split()[:max_words]
    return "-".join(words) or "untitled"


if __name__ == "__main__":
    slugify("Hello, World!", 5)
    slugify("One Two Three", 2)
    slugify("", 3)
    slugify("!!!", 3)
    slugify("Top 10 tips", 3)
    slugify("  a--b  ", 4)
    slugify("snake_case", 2)
    slugify("Word", 0)
    slugify("It's OK", 9)
    slugify("A B", 1)
