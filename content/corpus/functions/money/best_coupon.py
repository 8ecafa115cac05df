"""Return a tuple of the code of the coupon that saves most on `subtotal` cents and the amount then
due. A coupon is a (code, kind, value, minimum) tuple and applies if the subtotal is at least its
minimum. Kind "percent" saves that percentage, rounded down; kind "fixed" saves its value, but no
more than the subtotal. The earlier coupon wins a tie. If none saves anything, the code is None.
"""


def applies(coupon, subtotal):
    return subtotal >= coupon[3]


def saving(coupon, subtotal):
    _, kind, value, _ = coupon
    if kind == "percent":
        return subtotal * value // 100
    return min(value, subtotal)


def best_coupon(subtotal, coupons):
    best_code = None
    best_saving = 0
    for coupon in coupons:
        if not applies(coupon, subtotal):
            continue
        saved = saving(coupon, subtotal)
        if saved > best_saving:
            best_code = coupon[0]
            best_saving = saved
    return best_code, subtotal - best_saving


if __name__ == "__main__":
    best_coupon(2000, [("A", "percent", 10, 0)])
    best_coupon(2000, [("A", "percent", 10, 0), ("B", "fixed", 500, 0)])
    best_coupon(900, [])
    best_coupon(1000, [("A", "fixed", 100, 1000)])
    best_coupon(999, [("A", "fixed", 100, 1000), ("B", "fixed", 1, 0)])
    best_coupon(300, [("A", "fixed", 500, 0)])
    best_coupon(1000, [("A", "fixed", 100, 0), ("B", "percent", 10, 0)])
    best_coupon(9, [("A", "percent", 10, 0)])
    best_coupon(999, [("A", "percent", 15, 500), ("B", "fixed", 20, 0)])
    best_coupon(0, [("A", "fixed", 50, 0)])
