"""`imports` maps a module to the list of modules it imports. Return the sorted list of the modules
that must be rebuilt: those in `changed`, and all that import one of them, directly or indirectly,
each once. The arguments are left unchanged.
"""


def affected_modules(imports, changed):
    affected = set(changed)
    stack = list(changed)
    while stack:
        current = stack.pop()
        for module, imported in imports.items():
            if current in imported and module not in affected:
                affected.add(module)
                stack.append(module)
    return sorted(affected)


if __name__ == "__main__":
    affected_modules({"a": ["b"]}, ["b"])
    affected_modules({"a": ["b"]}, ["a"])
    affected_modules({"a": ["b"], "b": ["c"]}, ["c"])
    affected_modules({"a": ["b"]}, [])
    affected_modules({}, ["z", "y"])
    affected_modules({"a": ["b"], "b": ["a"]}, ["a"])
    affected_modules({"a": ["c"], "b": ["c"], "d": []}, ["c"])
    affected_modules({"a": ["x"], "b": ["y"]}, ["x", "y"])
    affected_modules({"d": ["b", "c"], "b": ["a"], "c": ["a"]}, ["a"])
    affected_modules({"a": ["b"]}, ["b", "b"])
