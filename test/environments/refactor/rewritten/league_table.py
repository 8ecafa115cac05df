from collections import defaultdict
from dataclasses import dataclass

WIN_POINTS = 3
DRAW_POINTS = 1


@dataclass
class Record:
    points: int = 0
    goal_difference: int = 0
    goals_for: int = 0

    def add_result(self, scored, conceded):
        if scored > conceded:
            self.points += WIN_POINTS
        elif scored == conceded:
            self.points += DRAW_POINTS
        self.goal_difference += scored - conceded
        self.goals_for += scored


def league_table(matches):
    table = defaultdict(Record)
    for home, away, home_goals, away_goals in matches:
        table[home].add_result(home_goals, away_goals)
        table[away].add_result(away_goals, home_goals)
    ranking = sorted(
        table.items(),
        key=lambda row: (-row[1].points, -row[1].goal_difference, -row[1].goals_for, row[0]),
    )
    return [(team, record.points, record.goal_difference) for team, record in ranking]
