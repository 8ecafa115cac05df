"""Return the spreadsheet cells of a range such as "A1:B2", row by row from the top left. The two
corners may be any opposite pair, in either letter case, and a single cell is a range too. Columns
run A to Z, then AA, AB and so on; the result is in upper case. The text is always well formed.
"""


def parse_cell(cell):
    letters = cell.rstrip("0123456789")
    column = 0
    for letter in letters.upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    return column, int(cell[len(letters) :])


def column_name(column):
    name = ""
    while column > 0:
        column, offset = divmod(column - 1, 26)
        name = chr(ord("A") + offset) + name
    return name


def between(first, second):
    return range(min(first, second), max(first, second) + 1)


def cells_in_range(text):
    corners = text.split(":")
    first_column, first_row = parse_cell(corners[0])
    last_column, last_row = parse_cell(corners[-1])
    return [
        f"{column_name(column)}{row}"
        for row in between(first_row, last_row)
        for column in between(first_column, last_column)
    ]


if __name__ == "__main__":
    cells_in_range("A1:B2")
    cells_in_range("C3")
    cells_in_range("A1:A3")
    cells_in_range("B7:D7")
    cells_in_range("B2:A1")
    cells_in_range("A2:B1")
    cells_in_range("y1:ab1")
    cells_in_range("AZ9:BA10")
    cells_in_range("ZZ5:AAA5")
    cells_in_range("d4:d4")
