"""Return the weighted mean of (value, weight) pairs, or None if the weights, which are never
negative, add up to 0.
"""


def weighted_mean(pairs):
    total_weight = sum(weight for _, weight in pairs)
    if total_weight == 0:
        return None
    return sum(value * weight for value, weight in pairs) / total_weight


if __name__ == "__main__":
    weighted_mean([(80, 1), (90, 3)])
    weighted_mean([(5, 2)])
    weighted_mean([])
    weighted_mean([(7, 0)])
    weighted_mean([(7, 1)])
    weighted_mean([(1, 1), (2, 1)])
    weighted_mean([(100, 0), (4, 5)])
    weighted_mean([(0, 3), (0, 1)])
    weighted_mean([(-4, 1), (4, 3)])
    weighted_mean([(1, 2), (2, 3), (3, 5)])
    weighted_mean([(-4, 1), (1, 2)])
