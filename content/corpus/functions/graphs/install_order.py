"""`requires` maps every package to the list of packages it needs, all of which are keys too. Return
an installation order that at each step takes the alphabetically first package whose needs are
already installed, or None if a cycle makes that impossible. The dict is left unchanged.
"""


def install_order(requires):
    pending = dict(requires)
    order = []
    while pending:
        ready = [name for name, needs in pending.items() if all(need in order for need in needs)]
        if not ready:
            return None
        chosen = min(ready)
        order.append(chosen)
        del pending[chosen]
    return order


if __name__ == "__main__":
    install_order({"app": ["lib"], "lib": []})
    install_order({"b": [], "a": []})
    install_order({})
    install_order({"a": ["a"]})
    install_order({"a": ["b"], "b": ["a"]})
    install_order({"a": ["b", "c"], "b": [], "c": []})
    install_order({"a": ["b"], "b": [], "c": []})
    install_order({"a": [], "b": ["c"], "c": ["b"]})
    install_order({"a": ["d"], "b": ["a"], "c": [], "d": ["c"]})
    install_order({"x": []})
