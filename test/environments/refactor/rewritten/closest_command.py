from functools import cache


@cache
def levenshtein(word1, word2):
    if not word1 or not word2:
        return len(word1) + len(word2)
    cost = word1[0] != word2[0]
    return min(
        levenshtein(word1[1:], word2) + 1,
        levenshtein(word1, word2[1:]) + 1,
        levenshtein(word1[1:], word2[1:]) + cost,
    )


def closest_command(typed, commands):
    candidates = [
        (dist, cmd)
        for cmd in commands
        if (dist := levenshtein(typed.lower(), cmd)) <= max(len(cmd) // 3, 1)
    ]
    return min(candidates)[1] if candidates else None
