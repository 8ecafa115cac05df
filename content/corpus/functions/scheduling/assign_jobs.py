"""Give each job in `durations`, longest first, to the worker with the least work so far (the
lowest-numbered on a tie). Return the list of each worker's total work, or None if `workers` is not
positive. The list of durations is left unchanged.
"""


def assign_jobs(durations, workers):
    if workers < 1:
        return None
    loads = [0] * workers
    longest_first = sorted(durations, reverse=True)
    for duration in longest_first:
        lightest = loads.index(min(loads))
        loads[lightest] += duration
    return loads


if __name__ == "__main__":
    assign_jobs([5, 3, 2], 2)
    assign_jobs([1, 2, 7], 2)
    assign_jobs([], 2)
    assign_jobs([4], 3)
    assign_jobs([4, 4], 1)
    assign_jobs([1], 0)
    assign_jobs([1], -1)
    assign_jobs([3, 3, 3], 2)
    assign_jobs([2, 9, 4, 6, 1], 3)
    assign_jobs([1, 1, 2, 2, 3, 3], 4)
