"""Split `total` cents in proportion to the non-negative integer `weights`. Each share is first
rounded down; the cents left over then go, one each, to the shares that lost most by rounding, the
earlier one on a tie. Return the list of shares, or None if the weights add up to 0.
"""


def allocate_cents(total, weights):
    weight_sum = sum(weights)
    if weight_sum == 0:
        return None
    shares = [total * weight // weight_sum for weight in weights]
    losses = [total * weight % weight_sum for weight in weights]
    by_loss = sorted(range(len(weights)), key=lambda index: -losses[index])
    for index in by_loss[: total - sum(shares)]:
        shares[index] += 1
    return shares


if __name__ == "__main__":
    allocate_cents(100, [1, 3])
    allocate_cents(100, [1, 1, 1])
    allocate_cents(10, [1, 2])
    allocate_cents(5, [])
    allocate_cents(5, [0, 0])
    allocate_cents(0, [2, 3])
    allocate_cents(7, [1])
    allocate_cents(5, [0, 1, 1])
    allocate_cents(11, [3, 3, 1])
    allocate_cents(2, [1, 1, 1, 1])
    allocate_cents(99, [5, 2, 7])
    allocate_cents(99, [1, 3])
    allocate_cents(1, [2, 3])
