"""Return ASCII file names in natural order. A name is cut into runs of digits and runs of other
characters, which are compared in turn: digits by value, other runs in lower case, and digits before
other runs. A name whose runs end first comes first, and equal names keep their order. The list is
left unchanged.
"""


def split_runs(name):
    runs = []
    for char in name:
        if runs and runs[-1][-1].isdigit() == char.isdigit():
            runs[-1] += char
        else:
            runs.append(char)
    return runs


def run_key(run):
    return (0, int(run)) if run.isdigit() else (1, run.lower())


def natural_sort(names):
    return sorted(names, key=lambda name: [run_key(run) for run in split_runs(name)])


if __name__ == "__main__":
    natural_sort(["img10", "img2"])
    natural_sort(["b", "a", "c"])
    natural_sort([])
    natural_sort(["B", "a"])
    natural_sort(["a", "1"])
    natural_sort(["a1", "a"])
    natural_sort(["a01", "a1", "A001"])
    natural_sort(["v1.10", "v1.9", "v1.9b"])
    natural_sort(["10", "9", "100"])
    natural_sort(["x", ""])
    natural_sort(["ab1", "a2", "a10b"])
