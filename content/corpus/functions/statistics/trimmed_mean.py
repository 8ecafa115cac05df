"""Return the mean of `scores` after dropping one lowest and one highest score, or None if there are
fewer than three. The list is left unchanged.
"""


def trimmed_mean(scores):
    if len(scores) < 3:
        return None
    kept = sorted(scores)[1:-1]
    return sum(kept) / len(kept)


if __name__ == "__main__":
    trimmed_mean([1, 5, 6, 10])
    trimmed_mean([9, 1, 4])
    trimmed_mean([])
    trimmed_mean([3])
    trimmed_mean([3, 4])
    trimmed_mean([5, 5, 5])
    trimmed_mean([1, 1, 9, 9])
    trimmed_mean([100, 2, 3, 0, 7])
    trimmed_mean([-5, 0, -1, 8])
    trimmed_mean([2, 8, 4, 6, 10, 1])
    trimmed_mean([9, 1, 4, 9, 1, 4, 4])
    trimmed_mean([0, 0, 8])
