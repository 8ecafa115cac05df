"""Return the (left, top, width, height) of the smallest box around the (x, y) `points`, grown by
`margin` on every side, but with its left and top edges stopping at 0. Coordinates are never
negative, and the top is the smallest y. Return None if there are no points.
"""


def bounding_box(points, margin):
    if not points:
        return None
    xs = [x for x, _ in points]
    ys = [y for _, y in points]
    left = max(min(xs) - margin, 0)
    top = max(min(ys) - margin, 0)
    right = max(xs) + margin
    bottom = max(ys) + margin
    return left, top, right - left, bottom - top


if __name__ == "__main__":
    bounding_box([(2, 3), (6, 9)], 0)
    bounding_box([(5, 7), (8, 20)], 2)
    bounding_box([], 1)
    bounding_box([(4, 4)], 0)
    bounding_box([(4, 6)], 1)
    bounding_box([(1, 9), (3, 12)], 3)
    bounding_box([(9, 1), (12, 3)], 3)
    bounding_box([(0, 0)], 5)
    bounding_box([(7, 2), (3, 8), (5, 5)], 2)
    bounding_box([(10, 30), (20, 10)], 9)
