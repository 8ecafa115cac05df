"""Return the lines of a table whose rows all have the same number of cells. Each column is as wide
as its widest cell in string form. Integers are aligned right and strings left, cells are joined by
" | ", and trailing spaces are removed. If there is more than one row, the first is followed by a
rule: dashes as wide as each column, joined by "-+-". No rows give no lines.
"""


def column_widths(rows):
    return [max(len(str(row[column])) for row in rows) for column in range(len(rows[0]))]


def align(cell, width):
    return str(cell).rjust(width) if isinstance(cell, int) else cell.ljust(width)


def format_table(rows):
    if not rows:
        return []
    widths = column_widths(rows)
    lines = []
    for row in rows:
        cells = [align(cell, widths[column]) for column, cell in enumerate(row)]
        lines.append(" | ".join(cells).rstrip())
    if len(rows) > 1:
        lines.insert(1, "-+-".join("-" * width for width in widths))
    return lines


if __name__ == "__main__":
    format_table([["item", "qty"], ["pen", 5]])
    format_table([["a", "b"]])
    format_table([])
    format_table([["n"], [100], [7]])
    format_table([["id", "name"], [1, "Al"]])
    format_table([[1, 2], [30, 400]])
    format_table([["a", ""], ["", "b"]])
    format_table([["x"], ["long"]])
    format_table([["a", "b", "c"], [-1, "yy", 0], [5, "z", 22]])
    format_table([[42]])
