import { Transform } from "../../../../gen/codedrill/v1/refactor_pb.js";

/** The kinds of smell, each with the transform that removes it, in the order of Discrete(5). */
export const SMELLS = [
  { name: "generic_names", transform: Transform.RENAME_VARIABLE },
  { name: "dead_code", transform: Transform.REMOVE_DEAD_CODE },
  { name: "manual_loops", transform: Transform.SIMPLIFY_LOOP },
  { name: "clumsy_conditions", transform: Transform.OPTIMIZE_CONDITION },
  { name: "needless_helpers", transform: Transform.INLINE_FUNCTION },
] as const;

export type Smell = (typeof SMELLS)[number];
export type SmellName = Smell["name"];

/** One count for each of `SMELLS`, in its order. */
export type Counts = readonly number[];

export function sum(counts: Counts): number {
  return counts.reduce((total, count) => total + count, 0);
}

/** Kind by kind, so that removing one kind of smell never excuses another. */
export function excess(counts: Counts, allowed: Counts): Counts {
  return counts.map((count, index) => Math.max(0, count - (allowed[index] ?? 0)));
}
