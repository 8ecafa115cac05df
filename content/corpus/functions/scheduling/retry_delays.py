"""Return the delays before each of `attempts` retries: the first is `base`, each later one is
double the one before, and any delay above `ceiling` is lowered to it.
"""


def retry_delays(attempts, base, ceiling):
    return [min(base * 2**attempt, ceiling) for attempt in range(attempts)]


if __name__ == "__main__":
    retry_delays(3, 1, 60)
    retry_delays(5, 2, 10)
    retry_delays(0, 1, 60)
    retry_delays(1, 5, 60)
    retry_delays(4, 3, 24)
    retry_delays(4, 3, 23)
    retry_delays(2, 100, 30)
    retry_delays(6, 1, 1000)
    retry_delays(3, 0, 5)
    retry_delays(2, 7, 7)
