"""Given mutual `friendships` as pairs of different people, suggest up to `limit` people to `user`:
those who are neither the user nor a friend but share at least one friend. Return (person, shared
friends) tuples, those with the most shared friends first and ties in ascending order of person.
Repeated pairs count once.
"""


def friends_of(friendships, person):
    forward = {second for first, second in friendships if first == person}
    backward = {first for first, second in friendships if second == person}
    return forward | backward


def rank(counts):
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))


def suggest_friends(friendships, user, limit):
    friends = friends_of(friendships, user)
    shared = {}
    for friend in friends:
        for candidate in friends_of(friendships, friend):
            if candidate != user and candidate not in friends:
                shared[candidate] = shared.get(candidate, 0) + 1
    return rank(shared)[:limit]


if __name__ == "__main__":
    suggest_friends([(1, 2), (2, 3)], 1, 5)
    suggest_friends([(1, 2), (1, 3), (2, 5), (3, 5), (2, 4)], 1, 5)
    suggest_friends([], 1, 5)
    suggest_friends([(1, 2)], 1, 5)
    suggest_friends([(1, 2), (2, 3), (1, 3)], 1, 5)
    suggest_friends([(2, 1), (3, 2)], 1, 1)
    suggest_friends([(1, 2), (2, 9), (2, 4), (2, 6)], 1, 2)
    suggest_friends([(1, 2), (2, 3)], 1, 0)
    suggest_friends([(1, 2), (2, 1), (2, 3), (3, 4)], 1, 5)
    suggest_friends([(1, 2), (2, 3), (3, 4), (4, 5)], 3, 5)
    suggest_friends([(1, 2), (2, 9), (2, 4), (2, 6)], 1, 4)
