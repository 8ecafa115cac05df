"""Each match is a (home, away, home goals, away goals) tuple. A win earns 3 points and a draw 1.
Return a (team, points, goal difference) tuple for every team that played, ordered by points, then
goal difference, then goals scored, all highest first, and then by name.
"""


def points_for(scored, conceded):
    if scored > conceded:
        return 3
    return 1 if scored == conceded else 0


def with_result(record, scored, conceded):
    points, difference, goals = record
    return points + points_for(scored, conceded), difference + scored - conceded, goals + scored


def league_table(matches):
    records = {}
    for home, away, home_goals, away_goals in matches:
        records[home] = with_result(records.get(home, (0, 0, 0)), home_goals, away_goals)
        records[away] = with_result(records.get(away, (0, 0, 0)), away_goals, home_goals)
    teams = sorted(sorted(records), key=records.get, reverse=True)
    return [(team, records[team][0], records[team][1]) for team in teams]


if __name__ == "__main__":
    league_table([("a", "b", 2, 0)])
    league_table([("a", "b", 0, 1)])
    league_table([])
    league_table([("b", "a", 1, 1)])
    league_table([("a", "b", 1, 0), ("c", "d", 3, 0)])
    league_table([("a", "b", 1, 0), ("c", "d", 3, 2)])
    league_table([("a", "b", 2, 1), ("b", "a", 4, 0)])
    league_table([("a", "b", 0, 0), ("b", "c", 2, 2)])
    league_table([("a", "b", 5, 0), ("c", "a", 1, 0), ("c", "b", 1, 1)])
    league_table([("d", "c", 0, 0), ("b", "a", 0, 0)])
    league_table([("a", "b", 1, 1), ("d", "c", 2, 2)])
