"""Train PPO to choose refactoring transforms, and score it on problems that it has never seen.

pip install './python[gymnasium]' stable-baselines3 matplotlib
python examples/ppo.py --curve ppo.svg
"""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import gymnasium
import matplotlib.pyplot as plt
import numpy as np
import torch
from codedrill.gymnasium import Env, VectorEnv
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import DummyVecEnv

TASK = "refactor/full_refactor"
# Making a problem costs far more than playing it, and the server keeps the recent ones.
TRAIN_SEEDS = range(256)
ENVS = 8
ROLLOUT_STEPS = 1024
STEPS_BETWEEN_TESTS = 2 * ROLLOUT_STEPS


class Estimate(NamedTuple):
    mean: float
    margin: float

    def __str__(self) -> str:
        return f"{self.mean:.3f} ± {self.margin:.3f}"


def test_score(policy: Callable[[Any], Any], observation: Any, problems: int) -> Estimate:
    """The mean score on the first problems of the test split, with its 95% interval."""
    envs = VectorEnv(TASK, problems, observation=observation, split="test", seeds=range(problems))
    seen, _ = envs.reset(seed=0)
    scores, live = np.zeros(problems), np.ones(problems, bool)
    while live.any():
        seen, rewards, ended, _, _ = envs.step(policy(seen))
        scores += rewards * live
        live &= ~ended
    envs.close()
    return Estimate(scores.mean(), 1.96 * scores.std(ddof=1) / problems**0.5)


def training_env(observation: Any) -> gymnasium.Env[Any, Any]:
    env = Env(TASK, observation=observation, seeds=TRAIN_SEEDS)
    # Lengths run to thousands and counts to ten, so the network sees their logarithms.
    space = gymnasium.spaces.Box(0, np.inf, env.observation_space.shape)
    return gymnasium.wrappers.TransformObservation(env, np.log1p, space)


def train(observation: str, steps: int, problems: int) -> Iterator[tuple[int, Estimate]]:
    envs = DummyVecEnv([partial(training_env, observation)] * ENVS)
    model = PPO("MlpPolicy", envs, 1e-3, n_steps=ROLLOUT_STEPS // ENVS, seed=0, device="cpu")
    while True:
        score = test_score(lambda seen: model.predict(np.log1p(seen))[0], observation, problems)
        yield model.num_timesteps, score
        if model.num_timesteps >= steps:
            return
        model.learn(STEPS_BETWEEN_TESTS, reset_num_timesteps=False)


def draw(curves: dict[str, dict[int, Estimate]], random: Estimate, path: str) -> None:
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": TASK})
    figure, axes = plt.subplots(figsize=(6.4, 3.6), layout="constrained")
    for observation, curve in curves.items():
        means, margins = np.array(list(curve.values())).T
        axes.plot(list(curve), means, label=f'PPO, observation="{observation}"')
        axes.fill_between(list(curve), means - margins, means + margins, alpha=0.2)
    axes.axhline(random.mean, color="gray", linestyle="--", label="random")
    axes.set(title=TASK, xlabel="training steps", ylabel="score on the test split", ylim=(0, 1))
    axes.margins(x=0)
    axes.legend(loc="lower right", frameon=False)
    figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description="Train PPO on " + TASK)
    parser.add_argument("--observation", nargs="+", default=["smells", "measures"])
    parser.add_argument("--steps", type=int, default=20_480)
    parser.add_argument("--test-problems", type=int, default=100)
    parser.add_argument("--curve", help="draw the test scores in this image file")
    options = parser.parse_args()
    torch.set_num_threads(1)

    lots = np.random.default_rng(0)
    random = test_score(lambda seen: lots.integers(5, size=len(seen)), None, options.test_problems)
    print(f"random: {random}", flush=True)
    curves: dict[str, dict[int, Estimate]] = {}
    for observation in options.observation:
        for step, score in train(observation, options.steps, options.test_problems):
            curves.setdefault(observation, {})[step] = score
            print(f"{observation}, step {step}: {score}", flush=True)
    if options.curve:
        draw(curves, random, options.curve)


if __name__ == "__main__":
    main()
