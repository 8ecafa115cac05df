"""Replay (time, succeeded) calls, in time order, through a circuit breaker, and return "ok",
"failed" or "blocked" for each. A call is blocked, and changes nothing, while the latest `threshold`
(positive) or more calls let through have all failed and less than the cooldown has passed since the
last of them. The cooldown is `cooldown` after exactly `threshold` failures in a row, and doubles
with each further one.
"""


def current_cooldown(failures, threshold, cooldown):
    return cooldown * 2 ** (failures - threshold)


def is_blocked(failures, waited, threshold, cooldown):
    return failures >= threshold and waited < current_cooldown(failures, threshold, cooldown)


def circuit_breaker(calls, threshold, cooldown):
    outcomes = []
    failures = 0
    failed_at = 0
    for time, succeeded in calls:
        if is_blocked(failures, time - failed_at, threshold, cooldown):
            outcomes.append("blocked")
        elif succeeded:
            failures = 0
            outcomes.append("ok")
        else:
            failures += 1
            failed_at = time
            outcomes.append("failed")
    return outcomes


if __name__ == "__main__":
    circuit_breaker([(0, True), (1, False)], 2, 10)
    circuit_breaker([(0, False), (1, False), (2, True)], 2, 10)
    circuit_breaker([], 1, 5)
    circuit_breaker([(3, False), (8, True)], 1, 5)
    circuit_breaker([(3, False), (7, True)], 1, 5)
    circuit_breaker([(0, False), (1, True), (2, False), (3, True)], 2, 10)
    circuit_breaker([(0, False), (5, False), (14, True), (15, True)], 1, 5)
    circuit_breaker([(0, False), (4, False), (5, True)], 1, 5)
    circuit_breaker([(0, False), (2, True), (3, False), (5, True)], 1, 2)
    circuit_breaker([(0, False), (1, False), (3, False), (6, True), (7, True)], 1, 1)
