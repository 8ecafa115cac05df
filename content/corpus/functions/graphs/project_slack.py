"""`durations` maps each task to its length, and `needs` maps some tasks to the list of tasks that
must finish first, with no cycles. Tasks run in parallel, as early as possible, from time 0. Return
a dict from each task to how long it could be delayed without delaying the end of the whole project.
"""


def earliest_finish(task, durations, needs):
    finishes = [earliest_finish(need, durations, needs) for need in needs.get(task, [])]
    return max(finishes, default=0) + durations[task]


def work_after(task, durations, needs):
    followers = [other for other, required in needs.items() if task in required]
    chains = [durations[other] + work_after(other, durations, needs) for other in followers]
    return max(chains, default=0)


def project_slack(durations, needs):
    finishes = {task: earliest_finish(task, durations, needs) for task in durations}
    end = max(finishes.values(), default=0)
    return {task: end - finishes[task] - work_after(task, durations, needs) for task in durations}


if __name__ == "__main__":
    project_slack({"a": 2, "b": 5}, {})
    project_slack({"a": 2, "b": 5}, {"b": ["a"]})
    project_slack({}, {})
    project_slack({"a": 3}, {})
    project_slack({"a": 1, "b": 4, "c": 2}, {"c": ["a", "b"]})
    project_slack({"a": 1, "b": 4, "c": 2}, {"b": ["a"], "c": ["a"]})
    project_slack({"a": 1, "b": 2, "c": 9}, {"b": ["a"]})
    project_slack({"a": 1, "b": 2, "c": 3, "d": 8}, {"b": ["a"], "c": ["b"]})
    project_slack({"a": 0, "b": 2}, {"b": []})
    project_slack({"a": 2, "b": 3, "c": 1, "d": 1}, {"b": ["a"], "d": ["b", "c"]})
