"""`files` maps relative paths such as "a/b/c.txt" to sizes. Return (directory, total size) tuples
for the directories at most `max_depth` levels deep ("a" is one level), counting the files at any
depth below each. A file is skipped if any part of its path starts with a dot, and a directory with
no counted file is left out. The largest total comes first, and ties are in string order.
"""


def is_hidden(path):
    return any(part.startswith(".") for part in path.split("/"))


def parent_directories(path, max_depth):
    folders = path.split("/")[:-1]
    deepest = min(len(folders), max_depth)
    return ["/".join(folders[:depth]) for depth in range(1, deepest + 1)]


def directory_sizes(files, max_depth):
    totals = {}
    for path, size in files.items():
        if is_hidden(path):
            continue
        for directory in parent_directories(path, max_depth):
            totals[directory] = totals.get(directory, 0) + size
    return sorted(totals.items(), key=lambda item: (-item[1], item[0]))


if __name__ == "__main__":
    directory_sizes({"a/x": 5, "a/y": 7}, 1)
    directory_sizes({"a/b/x": 5, "a/y": 2}, 2)
    directory_sizes({}, 2)
    directory_sizes({"top.txt": 9}, 2)
    directory_sizes({"a/b/c/x": 4}, 2)
    directory_sizes({"a/x": 4}, 0)
    directory_sizes({"a/.env": 3, "a/x.py": 1}, 1)
    directory_sizes({".git/x": 8, "b/x": 2}, 3)
    directory_sizes({"b/x": 3, "a/x": 3, "c/x": 9}, 1)
    directory_sizes({"a/x": 0}, 5)
