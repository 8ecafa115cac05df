"""Return the grade for a score: "A" from 90 up, "B" from 80, "C" from 70, "D" from 60, and "F"
below that.
"""


def letter_grade(score):
    for cutoff, grade in ((90, "A"), (80, "B"), (70, "C"), (60, "D")):
        if score >= cutoff:
            return grade
    return "F"


if __name__ == "__main__":
    letter_grade(95)
    letter_grade(72)
    letter_grade(90)
    letter_grade(89)
    letter_grade(80)
    letter_grade(79)
    letter_grade(70)
    letter_grade(69)
    letter_grade(60)
    letter_grade(59)
    letter_grade(0)
    letter_grade(100)
