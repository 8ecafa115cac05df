"""Reviews one snippet. Usage: python examples/review.py [TARGET]"""

import sys

from codedrill import Client, ReviewAction

with Client(*sys.argv[1:2]) as client:
    # Seed 0 of this task opens with a function that should add two numbers.
    episode = client.reset("review/classic", seed=0)
    code = episode.observation.review.code

    # An action is a model's raw text, or a typed message.
    detect = episode.step('I think it is {"detected_issues": ["wrong operator"]}')
    print("detect", detect.reward)
    risk = episode.step(
        ReviewAction(action_type="REVIEW_PHASE_RISK", risk_level="RISK_LEVEL_MEDIUM")
    )
    print("risk", risk.reward)
    fix = episode.step(
        ReviewAction(action_type="REVIEW_PHASE_FIX", fixed_code=code.replace(" - ", " + "))
    )
    print("fix", fix.reward)

    # Two snippets are left, and grading counts them as wrong.
    print(f"score {episode.grade().score:.2f}")
