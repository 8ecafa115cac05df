"""Run the (name, work) jobs, each with positive work, in a queue from time 0. The job at the front
runs for `quantum` (positive) or until it is done, and if unfinished goes to the back. Changing to a
different job than the one that just ran takes 1 time unit. Return (name, finish time) tuples in
order of finishing. Names are distinct, and the list is left unchanged.
"""


def switch_cost(previous, name):
    return 0 if previous is None or previous == name else 1


def round_robin(jobs, quantum):
    queue = list(jobs)
    finished = []
    clock = 0
    previous = None
    while queue:
        name, work = queue.pop(0)
        clock += switch_cost(previous, name) + min(work, quantum)
        if work > quantum:
            queue.append((name, work - quantum))
        else:
            finished.append((name, clock))
        previous = name
    return finished


if __name__ == "__main__":
    round_robin([("a", 2), ("b", 1)], 5)
    round_robin([("a", 4), ("b", 2)], 2)
    round_robin([], 3)
    round_robin([("a", 7)], 2)
    round_robin([("a", 3), ("b", 3)], 3)
    round_robin([("a", 4), ("b", 3)], 3)
    round_robin([("a", 1), ("b", 5)], 2)
    round_robin([("a", 2), ("b", 2), ("c", 1)], 1)
    round_robin([("z", 1)], 1)
    round_robin([("c", 5), ("b", 1), ("a", 4)], 3)
