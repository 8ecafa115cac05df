"""Has the sides of a comparison take turns, since a shared machine's speed drifts."""

from collections.abc import Callable


def in_turns(runs: int, *sides: Callable[[int], float]) -> list[list[float]]:
    """Each side's results. A side is told the round: 0, which warms it up, then 1 to `runs`."""
    rounds = [[side(run) for side in sides] for run in range(runs + 1)]
    return [list(results) for results in zip(*rounds[1:], strict=True)]
