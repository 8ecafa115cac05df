"""Each ballot lists candidates in order of preference. In each round a ballot counts for its first
candidate still in the race, if any. A candidate with more than half of the counted ballots wins.
Otherwise the one with the fewest votes, possibly none, drops out (the alphabetically last on a
tie). Every candidate named on a ballot starts in the race. Return the winner, or None if no one is
named.
"""


def tally(ballots, running):
    votes = dict.fromkeys(running, 0)
    for ballot in ballots:
        choices = [candidate for candidate in ballot if candidate in running]
        if choices:
            votes[choices[0]] += 1
    return votes


def weakest(votes):
    return min(sorted(votes, reverse=True), key=votes.get)


def runoff_winner(ballots):
    running = sorted({candidate for ballot in ballots for candidate in ballot})
    while running:
        votes = tally(ballots, running)
        leader = max(running, key=votes.get)
        if votes[leader] * 2 > sum(votes.values()):
            return leader
        running.remove(weakest(votes))
    return None


if __name__ == "__main__":
    runoff_winner([["a"], ["b"], ["b"]])
    runoff_winner([["a"], ["a"], ["b"], ["b"], ["c", "b"]])
    runoff_winner([])
    runoff_winner([[], []])
    runoff_winner([["b", "a"]])
    runoff_winner([["b"], ["a"]])
    runoff_winner([["a"], ["b"], ["c", "b"]])
    runoff_winner([["b"], ["b"], ["a"], ["c", "a"]])
    runoff_winner([[], [], ["c"]])
    runoff_winner([["a", "d"], ["b", "d"], ["c", "d"]])
    runoff_winner([["c"], ["c"], ["a"], ["b", "c"]])
