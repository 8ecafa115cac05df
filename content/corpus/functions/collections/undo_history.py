"""Replay editor `commands` on an empty text and return the final text. "undo" goes back one edit
and "redo" reapplies the edit last undone; either does nothing if it cannot. "clear" is an edit that
empties the text, and any other command is an edit that appends itself. An edit discards all that
could be redone, and only the latest `depth` (positive) edits can be undone.
"""


def edited(text, command):
    return "" if command == "clear" else text + command


def remember(history, text, depth):
    return (history + [text])[-depth:]


def undo_history(commands, depth):
    text = ""
    past = []
    future = []
    for command in commands:
        if command == "undo" and past:
            future.append(text)
            text = past.pop()
        elif command == "redo" and future:
            past.append(text)
            text = future.pop()
        elif command not in ("undo", "redo"):
            past = remember(past, text, depth)
            future = []
            text = edited(text, command)
    return text


if __name__ == "__main__":
    undo_history(["a", "b", "undo"], 5)
    undo_history(["a", "b", "undo", "redo"], 5)
    undo_history([], 1)
    undo_history(["undo", "a", "redo"], 5)
    undo_history(["a", "undo", "b", "redo"], 5)
    undo_history(["a", "clear", "b"], 5)
    undo_history(["a", "clear", "undo"], 5)
    undo_history(["a", "b", "c", "undo", "undo", "undo"], 2)
    undo_history(["a", "b", "undo", "undo"], 1)
    undo_history(["a", "b", "undo", "undo", "redo"], 5)
    undo_history(["a", "b", "undo", "redo", "undo"], 5)
    undo_history(["a", "undo", "undo"], 3)
    undo_history(["a", "undo", "redo", "b", "undo", "undo", "c"], 5)
    undo_history(["ab", "undo", "redo", "undo", "c"], 5)
    undo_history(["ab", "cd", "undo", "redo", "undo"], 5)
