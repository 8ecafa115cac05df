"""Refactor one problem with the built-in transforms, then rewrite our own code.

Start a server with `npm start`, then run `python examples/refactor.py [TARGET]`.
"""

import sys

from codedrill import Client, RefactorAction, RefactorObservation, Transform

SOURCE = """\
def squares(numbers):
    tmp = []
    for x in numbers:
        tmp.append(x * x)
    return tmp
"""
REWRITE = "def squares(numbers):\n    return [number**2 for number in numbers]\n"


def choose(seen: RefactorObservation) -> str:
    """Prefer a transform that leaves none of its smells, and so is paid for only once."""
    kind = max(range(5), key=lambda k: (0 < seen.removable[k] == seen.smells[k], seen.removable[k]))
    return Transform.Name(kind + 1)


def main(target: str = "localhost:7860") -> None:
    with Client(target) as client:
        episode = client.reset("refactor/full_refactor", seed=0)
        while not episode.done:
            transform = choose(episode.observation.refactor)
            step = episode.step(RefactorAction(transform=transform))
            print(f"{transform}: reward {step.reward:.2f}")
        print(f"transforms: score {episode.grade().score:.2f}")

        calls = ["squares([3, 4])", "squares([])"]
        episode = client.reset("refactor/full_refactor", source_code=SOURCE, calls=calls)
        print(f"rewrite: score {episode.step(RefactorAction(code=REWRITE)).score:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
