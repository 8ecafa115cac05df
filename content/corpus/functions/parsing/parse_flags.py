"""Split command-line `args` into a tuple (options, positionals). "--name=value" sets the option
name to everything after the first "=", and "--name" sets it to True; the last setting wins.
Everything else is positional, in order. The first bare "--" is dropped, and makes all later
arguments positional.
"""


def parse_flags(args):
    options = {}
    positionals = []
    for index, arg in enumerate(args):
        if arg == "--":
            positionals.extend(args[index + 1 :])
            break
        if arg.startswith("--"):
            name, separator, value = arg[2:].partition("=")
            options[name] = value if separator else True
        else:
            positionals.append(arg)
    return options, positionals


if __name__ == "__main__":
    parse_flags(["--out=a.txt", "in.txt"])
    parse_flags(["--force"])
    parse_flags([])
    parse_flags(["a", "b"])
    parse_flags(["--n=1", "--n=2"])
    parse_flags(["--n="])
    parse_flags(["--eq=a=b"])
    parse_flags(["--", "--force"])
    parse_flags(["a", "--v", "--", "b", "--", "c"])
    parse_flags(["-x", "y--"])
    parse_flags(["a", "--"])
