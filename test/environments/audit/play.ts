import { create } from "@bufbuild/protobuf";
import type { AuditAction } from "../../../gen/codedrill/v1/audit_pb.js";
import { ActionSchema, Split } from "../../../gen/codedrill/v1/environment_pb.js";
import { Catalog } from "../../../src/core/catalog.js";
import type { Policy, ProblemKey } from "../../../src/core/environment.js";
import { Episode } from "../../../src/core/episode.js";
import { Random } from "../../../src/core/random.js";
import { auditEnvironment } from "../../../src/environments/audit/environment.js";
import type { AuditState } from "../../../src/environments/audit/state.js";
import type { Pack } from "../../../src/environments/pack.js";

export const TASKS = ["audit/dependencies", "audit/authentication", "audit/data_flow"];
export const SEEDS = 500;

/** The fresh episodes of a task's first seeds. */
export function episodes(
  taskId: string,
  count = SEEDS,
  split: ProblemKey["split"] = Split.TRAIN,
  packs: Pack[] = [],
): Episode[] {
  const catalog = new Catalog([auditEnvironment(packs)]);
  return Array.from({ length: count }, (_, seed) => now(catalog.start({ taskId, split, seed })));
}

export function stateOf(episode: Episode): AuditState {
  return episode.state as AuditState;
}

export function say(episode: Episode, ...texts: string[]): Episode {
  const actions = texts.map((value) => create(ActionSchema, { kind: { case: "text", value } }));
  return now(episode.replay(actions));
}

export function play(fresh: Episode, policy: Policy<AuditState, AuditAction>): Episode {
  const random = new Random("policy", fresh.problem.key.seed);
  let episode = fresh;
  while (!episode.done) {
    episode = now(episode.step(episode.action(policy(stateOf(episode), random) as AuditAction)));
  }
  return episode;
}

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** No part of an audit may wait on anything. */
function now(episode: Episode | Promise<Episode>): Episode {
  if (episode instanceof Episode) return episode;
  throw new Error("an audit returned a promise");
}
