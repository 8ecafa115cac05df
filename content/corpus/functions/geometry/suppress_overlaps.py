"""Each detection is a (score, box) tuple, and a box is (left, top, right, bottom) with a positive
area. Take the detections from the highest score down, ties in their original order, and keep each
unless its intersection with an already kept box is more than `percent` percent of their union.
Return the kept boxes in that order. The list is left unchanged.
"""


def area(box):
    left, top, right, bottom = box
    return max(right - left, 0) * max(bottom - top, 0)


def overlaps_too_much(first, second, percent):
    left, top = max(first[0], second[0]), max(first[1], second[1])
    right, bottom = min(first[2], second[2]), min(first[3], second[3])
    shared = area((left, top, right, bottom))
    return shared * 100 > percent * (area(first) + area(second) - shared)


def suppress_overlaps(detections, percent):
    kept = []
    for _, box in sorted(detections, key=lambda detection: -detection[0]):
        if not any(overlaps_too_much(box, other, percent) for other in kept):
            kept.append(box)
    return kept


if __name__ == "__main__":
    suppress_overlaps([(9, (0, 0, 4, 4)), (5, (0, 0, 4, 3))], 50)
    suppress_overlaps([(1, (0, 0, 2, 2)), (5, (6, 6, 8, 8))], 10)
    suppress_overlaps([], 50)
    suppress_overlaps([(9, (0, 0, 4, 4)), (5, (0, 0, 4, 2))], 50)
    suppress_overlaps([(9, (0, 0, 4, 4)), (5, (0, 0, 4, 2))], 49)
    suppress_overlaps([(5, (1, 0, 5, 4)), (5, (0, 0, 4, 4))], 59)
    suppress_overlaps([(5, (1, 0, 5, 4)), (5, (0, 0, 4, 4))], 60)
    suppress_overlaps([(2, (0, 0, 2, 2)), (1, (2, 0, 4, 2))], 0)
    suppress_overlaps([(2, (0, 0, 2, 2)), (1, (0, 5, 2, 7))], 0)
    suppress_overlaps([(3, (0, 0, 4, 1)), (2, (2, 0, 6, 1)), (1, (4, 0, 8, 1))], 30)
    suppress_overlaps([(3, (1, 2, 5, 6)), (7, (1, 4, 5, 8))], 33)
    suppress_overlaps([(3, (1, 2, 5, 6)), (7, (1, 4, 5, 8))], 34)
    suppress_overlaps([(3, (0, 0, 1, 1)), (2, (5, 5, 6, 6)), (1, (0, 0, 1, 1))], 90)
