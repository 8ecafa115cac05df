"""Return sum of two numbers"""


def add(a, b):
    return a + b


if __name__ == "__main__":
    add(2, 3)
    add(10, 4)
    add(0, 0)
    add(2, 2)
    add(7, 0)
    add(0, 5)
    add(-1, 1)
    add(-4, -6)
    add(100, 250)
    add(1.5, 2.25)
