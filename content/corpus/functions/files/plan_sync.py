"""`local` and `remote` map file names to contents, and `base` holds them as they were at the last
sync; an absent file has no entry. Return (name, action) tuples, sorted by name, for files that
differ between local and remote. If only the local side differs from the base, the action is
"upload", or "delete remote" if the file is gone locally. If only the remote side does, it is
"download" or "delete local". If both do, it is "conflict".
"""


def action_for(original, mine, theirs):
    if theirs == original:
        return "delete remote" if mine is None else "upload"
    if mine == original:
        return "delete local" if theirs is None else "download"
    return "conflict"


def differing_names(local, remote):
    return sorted(name for name in {*local, *remote} if local.get(name) != remote.get(name))


def plan_sync(base, local, remote):
    return [
        (name, action_for(base.get(name), local.get(name), remote.get(name)))
        for name in differing_names(local, remote)
    ]


if __name__ == "__main__":
    plan_sync({"a": "1"}, {"a": "2"}, {"a": "1"})
    plan_sync({"a": "1"}, {"a": "1"}, {"a": "3"})
    plan_sync({}, {}, {})
    plan_sync({"a": "1"}, {"a": "2"}, {"a": "3"})
    plan_sync({"a": "1"}, {"a": "2"}, {"a": "2"})
    plan_sync({"a": "1"}, {}, {"a": "1"})
    plan_sync({"a": "1"}, {"a": "1"}, {})
    plan_sync({"a": "1"}, {}, {"a": "2"})
    plan_sync({}, {"b": "1"}, {"a": "1"})
    plan_sync({"a": "1"}, {"a": ""}, {"a": "1"})
    plan_sync({"a": "1"}, {}, {})
    plan_sync({}, {"a": "1"}, {"a": "2"})
