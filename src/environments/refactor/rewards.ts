import { create } from "@bufbuild/protobuf";
import {
  type RefactorRewardParts,
  RefactorRewardPartsSchema,
} from "../../../gen/codedrill/v1/refactor_pb.js";

/** Paid over an episode, in step with the score. */
const PROGRESS_REWARD = 20;
/** The most that complexity, or work, can add to or take from an episode. */
const QUALITY_REWARD = 0.5;
/** As much as complexity and work can differ between two endings, so a detour never pays. */
const STEP_COST = 4 * QUALITY_REWARD;
const PENALTIES = {
  /** The score did not rise. */
  stalled: 1,
  /** No action could be read. */
  invalid: 4,
  /** The code does not load, or breaks a rule for rewrites. */
  error: 8,
  /** The code runs, and does something else. */
  changed: 10,
};
const MIN_REWARD = -32;
const MAX_REWARD = 20;
/** Potentials are multiples of this power of two, so the rewards around a cycle cancel exactly. */
const GRAIN = 2 ** -16;

export type Fault = Exclude<keyof typeof PENALTIES, "stalled">;

/** What rewards see of a version of the code. */
export interface Measures {
  readonly score: number;
  readonly complexity: number;
  readonly work: number;
}

export const NO_REWARD = create(RefactorRewardPartsSchema);

/** Every gain is a difference of potentials: it depends on the two versions, not on the path. */
export function rewardForChange(
  start: Measures,
  before: Measures,
  after: Measures,
): RefactorRewardParts {
  const gain = (potential: (measures: Measures) => number) =>
    (Math.round(potential(after) / GRAIN) - Math.round(potential(before) / GRAIN)) * GRAIN;
  return create(RefactorRewardPartsSchema, {
    progress: gain(({ score }) => PROGRESS_REWARD * score),
    complexity: gain(({ complexity }) => saving(start.complexity, complexity)),
    work: gain(({ work }) => saving(start.work, work)),
    step: -STEP_COST,
    penalty: after.score > before.score ? 0 : -PENALTIES.stalled,
  });
}

export function rewardForFault(fault: Fault): RefactorRewardParts {
  return create(RefactorRewardPartsSchema, { step: -STEP_COST, penalty: -PENALTIES[fault] });
}

/** Giving up costs the steps that are left, so that it never beats a step that makes progress. */
export function rewardForGivingUp(stepsLeft: number): RefactorRewardParts {
  return create(RefactorRewardPartsSchema, { step: -STEP_COST * stepsLeft });
}

export function totalOf({ progress, complexity, work, step, penalty }: RefactorRewardParts) {
  return progress + complexity + work + step + penalty;
}

export function normalized(reward: number): number {
  return (reward - MIN_REWARD) / (MAX_REWARD - MIN_REWARD);
}

function saving(start: number, now: number): number {
  const share = (start - now) / Math.max(start, 1);
  return Math.max(-QUALITY_REWARD, Math.min(QUALITY_REWARD, share));
}
