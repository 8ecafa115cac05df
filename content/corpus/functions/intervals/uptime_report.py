"""Given (start, end) `outages`, which may overlap and be in any order, report on the period from
`since` to `until` (which is later). Only the parts of outages within the period count, and those
that overlap or touch are one incident. Return a tuple of the number of incidents, the longest one's
length (0 if none), and the percentage of the period that was up, rounded down.
"""


def clip(outages, since, until):
    clipped = [(max(start, since), min(end, until)) for start, end in outages]
    return [(start, end) for start, end in clipped if start < end]


def incident_lengths(outages):
    lengths = []
    reach = None
    for start, end in sorted(outages):
        if reach is None or start > reach:
            lengths.append(end - start)
            reach = end
        elif end > reach:
            lengths[-1] += end - reach
            reach = end
    return lengths


def uptime_report(outages, since, until):
    lengths = incident_lengths(clip(outages, since, until))
    period = until - since
    return len(lengths), max(lengths, default=0), (period - sum(lengths)) * 100 // period


if __name__ == "__main__":
    uptime_report([(10, 20)], 0, 100)
    uptime_report([(50, 55), (10, 30)], 0, 100)
    uptime_report([], 0, 10)
    uptime_report([(1, 4), (3, 6)], 0, 10)
    uptime_report([(1, 3), (3, 5)], 0, 10)
    uptime_report([(1, 3), (4, 5)], 0, 10)
    uptime_report([(1, 9), (2, 3), (5, 6)], 0, 10)
    uptime_report([(0, 12), (18, 40)], 10, 20)
    uptime_report([(0, 10), (20, 30)], 10, 20)
    uptime_report([(0, 50)], 10, 20)
    uptime_report([(1, 2)], 0, 3)
    uptime_report([(0, 1), (3, 5), (4, 7), (6, 9)], 0, 20)
