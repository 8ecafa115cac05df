"""A second implementation of every template, written to its description and in another style.

A record is a (name, group, amount) tuple here. `r` is a list of records and `v` a list of values.
"""

import re
from collections import Counter
from fractions import Fraction
from itertools import accumulate, dropwhile, groupby, islice, pairwise, takewhile
from math import ceil, floor
from statistics import mean, median, multimode


def amounts(r):
    return [a for _, _, a in r]


def with_amounts(r, new):
    return [(n, g, a) for (n, g, _), a in zip(r, new, strict=True)]


def where(r, keep):
    return [record for record, kept in zip(r, keep, strict=True) if kept]


def grouped(items, key):
    return {k: [x for x in items if key(x) == k] for k in map(key, items)}


def runs(items, key=None):
    return [list(run) for _, run in groupby(items, key)]


def summed(r):
    return (*r[0][:2], sum(amounts(r)))


def blocks(v, size):
    return [[x for _, x in b] for b in runs(enumerate(v), lambda pair: pair[0] // size)]


def earlier(items):
    return [(items[:index], item) for index, item in enumerate(items)]


def matching(pattern, texts):
    return [match.groups() for text in texts if (match := re.fullmatch(pattern, text))]


def number(text):
    return int(text) if re.fullmatch(r" *\d+ *", text) else None


def fold(items, step):
    state = []
    for item in items:
        state = step(state, item)
    return state


def drafted(name, group, amount=None):
    return name.strip(" ") or "unknown", group, amount if amount and amount > 0 else 0


def name(record):
    return record[0]


def group(record):
    return record[1]


def amount(record):
    return record[2]


READINGS = {
    # read
    "parse_RECORDS": lambda lines: [
        (n, g, int(a)) for n, g, a in matching(r" *([^,]*?) *, *([^,]*?) *, *(\d+) *", lines)
    ],
    "load_RECORDS": lambda rows: [
        (n, g.lower(), a) for n, g, a in rows if not (n == "" or a is None or a < 0)
    ],
    "decode_RECORDS": lambda pairs: [
        (n, g, int(a or "1")) for g, n, a in matching(r"(?!#)(.*)/([^=]*)=?(\d*)", pairs)
    ],
    "scan_RECORDS": lambda columns: [
        (n, g, int(a)) for a, g, n in matching(r"\s*(\d+)\s+(\S+)\s+(\S+).*", columns)
    ],
    "complete_RECORDS": lambda drafts: [drafted(*draft) for draft in drafts],
    # select
    "drop_small_RECORDS": lambda r, minimum: [x for x in r if not amount(x) < minimum],
    "RECORDS_in_range": lambda r, minimum, maximum: [
        x for x in r if amount(x) in range(minimum, maximum + 1)
    ],
    "RECORDS_in_GROUPS": lambda r, wanted: [x for x in r if wanted.count(group(x))],
    "without_NAME": lambda r, excluded: [x for x in r if not name(x) == excluded],
    "notable_RECORDS": lambda r, favoured, minimum: where(
        r, [True if g == favoured else a > minimum for _, g, a in r]
    ),
    "recent_RECORDS": lambda r, keep: r[::-1][:keep][::-1],
    "RECORDS_within_budget": lambda r, budget: where(
        r, [total <= budget for total in accumulate(amounts(r))]
    ),
    "RECORDS_of_busy_GROUPS": lambda r, repeats: [
        x for x in r if len(grouped(r, group)[group(x)]) >= repeats
    ],
    "at_least_average": lambda r: [x for x in r if amount(x) >= mean(amounts(r))],
    "limit_per_NAME": lambda r, quota: [
        x for past, x in earlier(r) if sum(name(y) == name(x) for y in past) < quota
    ],
    "ordinary_RECORDS": lambda r, maximum: where(r, [not (a == 0 or a > maximum) for *_, a in r]),
    "skip_RECORDS": lambda r, skip: list(islice(r, skip, None)),
    "drop_minor_RECORDS": lambda r: [x for x in r if not amount(x) < max(amounts(r)) / 2],
    "RECORDS_of_active_NAMES": lambda r, favoured: [
        x for x in r if any(y[:2] == (name(x), favoured) for y in r)
    ],
    "RECORDS_until_goal": lambda r, goal: [
        x for past, x in earlier(r) if not past or sum(amounts(past)) < goal
    ],
    "drop_large_RECORDS_of": lambda r, excluded, minimum: where(
        r, [a <= minimum if n == excluded else True for n, _, a in r]
    ),
    # adjust
    "cap_AMOUNTS": lambda r, cap: [(n, g, cap if a > cap else a) for n, g, a in r],
    "pad_AMOUNTS": lambda r, fee: [(n, g, fee + a) for n, g, a in r],
    "reduce_AMOUNTS": lambda r, percent: [
        (n, g, floor(a - Fraction(a * percent, 100))) for n, g, a in r
    ],
    "round_up_AMOUNTS": lambda r, step: [(n, g, ceil(a / step) * step) for n, g, a in r],
    "scale_by_GROUP": lambda r, factors: [
        (n, g, a * factors[g] if g in factors else a) for n, g, a in r
    ],
    "deduct_allowance": lambda r, allowance: [(n, g, a - min(a, allowance)) for n, g, a in r],
    "double_GROUP": lambda r, chosen: [(n, g, a + a * (g == chosen)) for n, g, a in r],
    "halve_repeats": lambda r: [
        (n, g, floor(a / 2) if n in map(name, past) else a) for past, (n, g, a) in earlier(r)
    ],
    "accumulate_by_GROUP": lambda r: with_amounts(
        r, [sum(amounts(grouped([*past, x], group)[group(x)])) for past, x in earlier(r)]
    ),
    "lift_AMOUNTS": lambda r, floor: [(n, g, floor if a < floor else a) for n, g, a in r],
    "truncate_AMOUNTS": lambda r, step: [(n, g, floor(a / step) * step) for n, g, a in r],
    "add_GROUP_extras": lambda r, extras: [(n, g, a + Counter(extras)[g]) for n, g, a in r],
    "triple_excess": lambda r, cap: [
        (n, g, cap + 3 * (a - cap) if a > cap else a) for n, g, a in r
    ],
    "relabel_small_RECORDS": lambda r, floor: [
        (n, g if a > floor else "other", a) for n, g, a in r
    ],
    # arrange
    "largest_first": lambda r: sorted(r, key=lambda x: -amount(x)),
    "sort_by_GROUP": lambda r: sorted(sorted(r, key=name), key=group),
    "first_per_NAME": lambda r: [same[0] for same in grouped(r, name).values()],
    "best_per_NAME": lambda r: [max(same, key=amount) for same in grouped(r, name).values()],
    "merge_duplicates": lambda r: list(map(summed, grouped(r, lambda x: x[:2]).values())),
    "collapse_runs": lambda r: [run[0] for run in runs(r, name)],
    "promote_GROUP": lambda r, favoured: sorted(r, key=lambda x: group(x) != favoured),
    "smallest_RECORDS": lambda r, keep: list(islice(sorted(r, key=amount), keep)),
    "rotate_RECORDS": lambda r, skip: [
        x for _, x in sorted(enumerate(r), key=lambda p: p[0] < skip)
    ],
    "latest_per_NAME": lambda r: sorted(same[-1] for same in grouped(r, name).values()),
    "sort_by_NAME": lambda r: sorted(sorted(r, key=amount, reverse=True), key=name),
    "newest_first": lambda r, keep: r[: -keep - 1 : -1],
    "join_neighbours": lambda r: list(map(summed, runs(r, group))),
    "trim_smallest": lambda r: sorted(r, key=amount)[len(r) >= 3 :],
    # report
    "total_AMOUNT": lambda r: sum(amounts(r)),
    "AMOUNT_by_GROUP": lambda r: {g: sum(amounts(same)) for g, same in grouped(r, group).items()},
    "mean_AMOUNT": lambda r: floor(mean(amounts(r))) if r else None,
    "top_RECORDS": lambda r, limit: [
        x[::2] for x in sorted(sorted(r, key=name), key=amount, reverse=True)[:limit]
    ],
    "RECORD_page": lambda r, page, per_page: [
        x[::2] for index, x in enumerate(r) if index // per_page + 1 == page
    ],
    "list_RECORDS": lambda r: [f"{len(past) + 1}. {n}: {a}" for past, (n, _, a) in earlier(r)],
    "AMOUNT_spread": lambda r: max((a - b for a in amounts(r) for b in amounts(r)), default=0),
    "leading_NAME": lambda r: max(
        sorted(summed(same)[::2] for same in grouped(r, name).values()),
        key=lambda pair: pair[1],
        default=None,
    ),
    "split_AMOUNTS": lambda r, threshold: tuple(
        [a for a in amounts(r) if (a < threshold) is below] for below in (True, False)
    ),
    "running_AMOUNT": lambda r: [x[::2] for x in with_amounts(r, accumulate(amounts(r)))],
    "batch_AMOUNTS": lambda r, size: list(map(sum, blocks(amounts(r), size))),
    "median_AMOUNT": lambda r: median(amounts(r)) if r else None,
    "AMOUNTS_by_NAME": lambda r: {n: amounts(same) for n, same in grouped(r, name).items()},
    "closest_RECORD": lambda r, target: (
        sorted(r, key=lambda x: (amount(x) - target) ** 2)[0][::2] if r else None
    ),
    "AMOUNT_shares": lambda r: [
        floor(Fraction(a, sum(amounts(r))) * 100) for a in amounts(r) if any(amounts(r))
    ],
    "AMOUNT_histogram": lambda r, span: Counter(a - a % span for a in amounts(r)),
    "peak_AMOUNT_by_GROUP": lambda r: {g: a for _, g, a in sorted(r, key=amount)},
    "AMOUNT_overview": lambda r: tuple(f(amounts(r)) for f in (len, min, sum)) if r else None,
    "rank_RECORDS": lambda r: [(n, sorted(amounts(r))[::-1].index(a) + 1) for n, _, a in r],
    "nth_largest_AMOUNT": lambda r, rank: next(
        (a for a in amounts(r) if len({b for b in amounts(r) if b >= a}) == rank), None
    ),
    "preview_RECORDS": lambda r, limit: (
        [f"{g}:{a}" for _, g, a in r][:limit] + [f"+{len(r[limit:])} more"] * bool(r[limit:])
    ),
    "pack_AMOUNTS": lambda r, capacity: fold(
        amounts(r),
        lambda p, a: [*p, [a]] if not p or sum(p[-1], a) > capacity else [*p[:-1], [*p[-1], a]],
    ),
    "AMOUNT_gaps": lambda r: [(g, max(amounts(r)) - a) for _, g, a in r],
    "allocate_AMOUNTS": lambda r, budget: [
        min(b, budget) - min(a, budget) for a, b in pairwise(accumulate([0, *amounts(r)]))
    ],
    "flag_RECORDS": lambda r, threshold: [(n, ["low", "high"][a > threshold]) for n, _, a in r],
    # parse
    "parse_VALUES": lambda entries: [x for x in map(number, entries) if x is not None],
    "fill_VALUES": lambda entries: list(
        accumulate(map(number, entries), lambda a, b: a if b is None else b, initial=0)
    )[1:],
    "split_VALUES": lambda line: [x for x in map(number, line.split(",")) if x is not None],
    "read_VALUES": lambda entries: [number(x) or 0 for x in entries if re.search(r"\S", x)],
    "leading_VALUES": lambda line: list(
        takewhile(lambda x: x is not None, map(number, re.findall(r"[^, ]+", line)))
    ),
    # clean
    "clamp_VALUES": lambda v, minimum, maximum: [median([minimum, x, maximum]) for x in v],
    "drop_spikes": lambda v, cap: [x for x in v if not x > cap],
    "debounce": lambda v, tolerance: fold(
        v, lambda k, x: k if k and k[-1] - tolerance <= x <= k[-1] + tolerance else [*k, x]
    ),
    "skip_warm_up": lambda v, floor: list(dropwhile(lambda x: not x >= floor, v)),
    "distinct_VALUES": lambda v: list(dict.fromkeys(v)),
    "drop_highest": lambda v: [x for i, x in enumerate(v) if len(v) < 2 or i != v.index(max(v))],
    "snap_VALUES": lambda v, step: [floor(x / step + 0.5) * step for x in v],
    "limit_rises": lambda v, allowance: list(
        accumulate(v, lambda a, b: a + allowance if b - a > allowance else b)
    ),
    "latest_VALUES": lambda v, keep: list(filter(None, v[::-1]))[:keep][::-1],
    "trim_tail": lambda v, floor: list(dropwhile(lambda x: x <= floor, v[::-1]))[::-1],
    "replace_spikes": lambda v, cap: [
        [y for y in (0, *past, x) if not y > cap][-1] for past, x in earlier(v)
    ],
    "thin_VALUES": lambda v, repeats: fold(v, lambda k, x: k if k.count(x) == repeats else [*k, x]),
    # derive
    "changes_in": lambda v, lag: [abs(a - b) for a, b in zip(v, v[lag:], strict=False)],
    "window_sums": lambda v, width: list(
        map(sum, zip(*(v[shift:] for shift in range(width)), strict=False))
    ),
    "running_peaks": lambda v: list(accumulate(v, max)),
    "smooth_VALUES": lambda v: list(accumulate(v, lambda a, b: floor(mean([a, b])))),
    "block_peaks": lambda v, size: list(map(max, blocks(v, size))),
    "above_lowest": lambda v: [x - min(v) for x in v],
    "carry_over": lambda v, capacity: [
        min(x, capacity) for x in accumulate(v, lambda a, b: max(a - capacity, 0) + b)
    ],
    "trailing_means": lambda v, width: [floor(mean([*past, x][-width:])) for past, x in earlier(v)],
    "rises_in": lambda v: [b - a if b > a else 0 for a, b in pairwise(v)],
    "remaining_totals": lambda v: list(accumulate(v[::-1]))[::-1],
    "distances_from": lambda v, target: [max(x, target) - min(x, target) for x in v],
    # measure
    "longest_high_run": lambda v, threshold: max(
        map(sum, runs([x >= threshold for x in v])), default=0
    ),
    "VALUE_peaks": lambda v: [
        (i, x) for i, x in enumerate(v) if 0 < i < len(v) - 1 and x > max(v[i - 1], v[i + 1])
    ],
    "worst_drop": lambda v: max([0, *(y - x for past, x in earlier(v) for y in past)]),
    "VALUE_summary": lambda v: (min(v), floor(mean(v)), max(v)) if v else None,
    "reach_goal": lambda v, goal: next((p for p in enumerate(accumulate(v)) if p[1] >= goal), None),
    "VALUE_runs": lambda v: [[run[0], len(run)] for run in runs(v)],
    "highest_VALUES": lambda v, limit: sorted(v)[::-1][:limit],
    "commonest_VALUE": lambda v: (min(multimode(v)), max(Counter(v).values())) if v else None,
    "VALUE_shares": lambda v: [floor(Fraction(x, max(v)) * 100) for x in v if any(v)],
    "VALUE_records": lambda v: [x for past, x in earlier(v) if all(x > y for y in past)],
    "weighted_VALUE": lambda v: (
        floor(mean([x for i, x in enumerate(v) for _ in range(i + 1)])) if v else None
    ),
    "upward_crossings": lambda v, threshold: [
        run[0] for run in runs(enumerate(v), lambda p: p[1] > threshold) if run[0][1] > threshold
    ],
    "rising_stretches": lambda v: [
        v[start:end]
        for start, end in pairwise(
            [*(i for i in range(len(v)) if i == 0 or v[i] < v[i - 1]), len(v)]
        )
    ],
    "narrowest_gap": lambda v: min((a - b for a in v for b in v if a > b), default=None),
    "compare_halves": lambda v: sum(v[-1 - i] - v[i] for i in range(len(v) // 2)),
    "last_low": lambda v: min(((x, len(v) - 1 - i) for i, x in enumerate(v)), default=None),
    "VALUE_trend": lambda v: (
        (v[-1], ["flat", "up", "down"][(v[-1] > v[-2]) - (v[-1] < v[-2])]) if v[1:] else None
    ),
}


def follow(steps, parameters):
    """The function that takes `parameters` and does the steps, each on the one before's result."""

    def function(data, *arguments):
        named = dict(zip(parameters, arguments, strict=True))
        if isinstance(data, list):
            data = [tuple(x.values()) if isinstance(x, dict) else x for x in data]
        for step in map(READINGS.get, steps):
            wanted = step.__code__.co_varnames[1 : step.__code__.co_argcount]
            data = step(data, *map(named.get, wanted))
        return data

    return function
