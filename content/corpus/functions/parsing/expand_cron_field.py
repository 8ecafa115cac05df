"""Expand a cron field into the sorted list of distinct values it selects from `low` to `high`. Each
comma-separated part is "*" (all values), a number or an inclusive range "a-b", optionally followed
by "/step" to take every step-th value from its first. The syntax is always well formed. Return None
if a step is 0, a range runs backwards, or a number or range end is outside `low` to `high`.
"""


def parse_span(span, low, high):
    if span == "*":
        return low, high
    bounds = span.split("-")
    return int(bounds[0]), int(bounds[-1])


def expand_part(part, low, high):
    span, _, step_text = part.partition("/")
    step = int(step_text) if step_text else 1
    first, last = parse_span(span, low, high)
    if step == 0 or not low <= first <= last <= high:
        return None
    return range(first, last + 1, step)


def expand_cron_field(field, low, high):
    selected = set()
    for part in field.split(","):
        values = expand_part(part, low, high)
        if values is None:
            return None
        selected.update(values)
    return sorted(selected)


if __name__ == "__main__":
    expand_cron_field("*/15", 0, 59)
    expand_cron_field("1-3,9", 0, 23)
    expand_cron_field("*", 1, 4)
    expand_cron_field("5", 0, 6)
    expand_cron_field("2-8/3", 0, 9)
    expand_cron_field("*/0", 0, 9)
    expand_cron_field("4-3", 0, 9)
    expand_cron_field("0", 1, 12)
    expand_cron_field("1,12", 1, 12)
    expand_cron_field("10-13", 1, 12)
    expand_cron_field("16,2-4,3", 0, 23)
    expand_cron_field("*/5", 1, 12)
    expand_cron_field("1,99", 0, 59)
