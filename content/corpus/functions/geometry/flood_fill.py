"""Return the `grid`, a list of equally long strings, with the cell at (`row`, `column`) and every
cell of the same character connected to it, up, down, left or right, replaced by `paint`. A start
outside the grid, negative indices included, changes nothing.
"""


def is_inside(grid, row, column):
    return 0 <= row < len(grid) and 0 <= column < len(grid[row])


def region_of(grid, row, column):
    region = {(row, column)}
    stack = [(row, column)]
    while stack:
        y, x = stack.pop()
        for next_y, next_x in ((y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)):
            if not is_inside(grid, next_y, next_x) or (next_y, next_x) in region:
                continue
            if grid[next_y][next_x] == grid[row][column]:
                region.add((next_y, next_x))
                stack.append((next_y, next_x))
    return region


def flood_fill(grid, row, column, paint):
    if not is_inside(grid, row, column):
        return list(grid)
    region = region_of(grid, row, column)
    return [
        "".join(paint if (y, x) in region else char for x, char in enumerate(line))
        for y, line in enumerate(grid)
    ]


if __name__ == "__main__":
    flood_fill(["..#", ".##"], 0, 0, "o")
    flood_fill(["..#", ".##"], 1, 2, "o")
    flood_fill([], 0, 0, "o")
    flood_fill([".#", "#."], 0, 0, "o")
    flood_fill(["...", "...", "..."], 1, 1, "x")
    flood_fill([".."], 1, 0, "o")
    flood_fill([".."], 0, 2, "o")
    flood_fill([".."], -1, 0, "o")
    flood_fill([".."], 0, -1, "o")
    flood_fill([".#.", ".#.", "..."], 0, 2, "o")
    flood_fill([".#."], 0, 0, "o")
    flood_fill([".", "#", "."], 0, 0, "o")
    flood_fill(["aa"], 0, 1, "a")
    flood_fill([".#.", ".#.", "..."], 0, 1, "o")
    flood_fill(["..", "..", "..", ".."], 3, 0, "o")
    flood_fill([".#.", "..."], 0, 2, "o")
