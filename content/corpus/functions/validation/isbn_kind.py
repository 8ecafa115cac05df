"""Ignoring hyphens, return 10 for a valid ISBN-10, 13 for a valid ISBN-13, and otherwise None. An
ISBN-10 is nine digits and then a digit or "X" (worth 10), whose values weighted 10 down to 1 add up
to a multiple of 11. An ISBN-13 is 13 digits, starting with 978 or 979, that weighted 1, 3, 1, 3 and
so on add up to a multiple of 10.
"""


def is_isbn10(code):
    if not code[:9].isdigit() or code[9] not in "0123456789X":
        return False
    values = [10 if char == "X" else int(char) for char in code]
    return sum(value * (10 - index) for index, value in enumerate(values)) % 11 == 0


def is_isbn13(code):
    if not code.isdigit() or code[:3] not in ("978", "979"):
        return False
    weighted = [int(char) * (3 if index % 2 == 1 else 1) for index, char in enumerate(code)]
    return sum(weighted) % 10 == 0


def isbn_kind(text):
    code = text.replace("-", "")
    if len(code) == 10 and is_isbn10(code):
        return 10
    if len(code) == 13 and is_isbn13(code):
        return 13
    return None


if __name__ == "__main__":
    isbn_kind("0-306-40615-2")
    isbn_kind("978-0-306-40615-7")
    isbn_kind("0306406153")
    isbn_kind("9780306406158")
    isbn_kind("080442957X")
    isbn_kind("080442957x")
    isbn_kind("08044295X7")
    isbn_kind("9790000000001")
    isbn_kind("9770000000003")
    isbn_kind("978030640615X")
    isbn_kind("")
    isbn_kind("03064061520")
    isbn_kind("1111111111")
    isbn_kind("97803064061570")
    isbn_kind("030640615")
    isbn_kind("0")
