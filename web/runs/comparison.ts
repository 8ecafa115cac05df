import { type Estimate, estimate, mean } from "../../src/eval/estimate.js";
import type { Trajectory } from "../../src/eval/trajectory.js";
import type { Run } from "./run-file.js";

/** How runs are told apart. */
export const SIDES = ["A", "B"] as const;

/** One problem, and each run's episode on it, if it has one. */
export interface Pairing {
  readonly problem: Trajectory;
  readonly episodes: (Trajectory | undefined)[];
}

export interface TaskScores {
  readonly key: string;
  /** Any of the task's episodes, for its id, split and revision. */
  readonly task: Trajectory;
  readonly pairings: readonly Pairing[];
  readonly runs: readonly (RunScores | undefined)[];
  /** B less A, over the problems that both played. */
  readonly difference?: Estimate;
}

export interface RunScores {
  readonly episodes: number;
  readonly score: Estimate;
  readonly reward: number;
  readonly steps: number;
  /** Steps that counted as an empty action. */
  readonly fallbacks: number;
}

/** Another split, revision or pack means other problems, so each is scored apart. */
export function scoreTasks(runs: readonly Run[]): TaskScores[] {
  const tasks = new Map<string, Map<string, Pairing>>();
  for (const [side, { episodes }] of runs.entries()) {
    const repeats = new Map<string, number>();
    for (const episode of episodes) {
      const { task_id, split, revision, pack_digest, seed } = episode;
      const key = JSON.stringify([task_id, split, revision, pack_digest]);
      // Joined files can hold a problem twice. Its second episodes pair with each other.
      const repeat = repeats.get(key + seed) ?? 0;
      repeats.set(key + seed, repeat + 1);
      const problems = tasks.get(key) ?? new Map<string, Pairing>();
      const id = `${seed} ${repeat}`;
      const pairing = problems.get(id) ?? { problem: episode, episodes: runs.map(() => undefined) };
      pairing.episodes[side] = episode;
      tasks.set(key, problems.set(id, pairing));
    }
  }
  return [...tasks].map(([key, problems]) => {
    const pairings = [...problems.values()].sort((a, b) => a.problem.seed - b.problem.seed);
    const gaps = pairings.flatMap((pairing) => gap(pairing) ?? []);
    return {
      key,
      task: (pairings[0] as Pairing).problem,
      pairings,
      runs: runs.map((_, side) =>
        scoreRun(pairings.flatMap(({ episodes }) => episodes[side] ?? [])),
      ),
      difference: gaps.length > 0 ? estimate(gaps) : undefined,
    };
  });
}

export function gap({ episodes: [a, b] }: Pairing): number | undefined {
  return a && b && b.score - a.score;
}

const lowest = (field: "score" | "total_reward") => (pairing: Pairing) =>
  Math.min(...pairing.episodes.map((episode) => episode?.[field] ?? Infinity));
const [worstScore, worstReward] = [lowest("score"), lowest("total_reward")];
const gapSize = (pairing: Pairing) => Math.abs(gap(pairing) ?? 0);

export const ORDERS = {
  Worst: (a: Pairing, b: Pairing) =>
    worstScore(a) - worstScore(b) || worstReward(a) - worstReward(b),
  Best: (a: Pairing, b: Pairing) =>
    worstScore(b) - worstScore(a) || worstReward(b) - worstReward(a),
  "Widest gap": (a: Pairing, b: Pairing) => gapSize(b) - gapSize(a),
};

function scoreRun(episodes: readonly Trajectory[]): RunScores | undefined {
  if (episodes.length === 0) return undefined;
  return {
    episodes: episodes.length,
    score: estimate(episodes.map(({ score }) => score)),
    reward: mean(episodes.map(({ total_reward }) => total_reward)),
    steps: mean(episodes.map(({ steps }) => steps.length)),
    fallbacks: episodes.flatMap(({ steps }) => steps.filter(({ fallback }) => fallback)).length,
  };
}
