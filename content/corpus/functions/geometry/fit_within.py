"""Return the (width, height) of an image scaled down so that its longer side is `limit`, with sides
rounded down but at least 1. An image whose longer side is already within `limit` keeps its size.
All arguments are positive.
"""


def fit_within(width, height, limit):
    longest = max(width, height)
    if longest <= limit:
        return width, height
    return max(width * limit // longest, 1), max(height * limit // longest, 1)


if __name__ == "__main__":
    fit_within(800, 600, 400)
    fit_within(600, 800, 400)
    fit_within(100, 50, 400)
    fit_within(400, 300, 400)
    fit_within(401, 300, 400)
    fit_within(1000, 1, 10)
    fit_within(1, 1000, 10)
    fit_within(500, 500, 64)
    fit_within(333, 100, 100)
    fit_within(2, 3, 1)
    fit_within(2, 3, 2)
