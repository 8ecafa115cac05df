"""Return the command nearest to `typed` by edit distance (insertions, deletions and substitutions,
each costing 1), ignoring the case of `typed`; commands are in lower case. A command qualifies only
if the distance is at most a third of its own length, rounded down, or 1 if that is more. Ties go to
the alphabetically first. Return None if none qualifies.
"""


def edit_distance(source, target):
    previous = list(range(len(target) + 1))
    for row, source_char in enumerate(source, 1):
        current = [row]
        for column, target_char in enumerate(target, 1):
            substitution = previous[column - 1] + (source_char != target_char)
            current.append(min(substitution, previous[column] + 1, current[-1] + 1))
        previous = current
    return previous[-1]


def tolerance(command):
    return max(len(command) // 3, 1)


def closest_command(typed, commands):
    scored = [(edit_distance(typed.lower(), command), command) for command in commands]
    close = [(distance, command) for distance, command in scored if distance <= tolerance(command)]
    return min(close)[1] if close else None


if __name__ == "__main__":
    closest_command("comit", ["commit", "clone"])
    closest_command("xyz", ["push", "pull"])
    closest_command("PUSH", ["pull", "push"])
    closest_command("a", [])
    closest_command("pusl", ["push", "pull"])
    closest_command("l", ["ls"])
    closest_command("xy", ["ls"])
    closest_command("stauts", ["status"])
    closest_command("cloen", ["clone"])
    closest_command("addd", ["add"])
    closest_command("xxadd", ["add"])
    closest_command("dd", ["add"])
    closest_command("rebose", ["rebase", "rebose"])
    closest_command("tus", ["status"])
    closest_command("xadd", ["add"])
    closest_command("", ["add"])
