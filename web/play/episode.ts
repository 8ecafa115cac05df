import { equals, type MessageInitShape } from "@bufbuild/protobuf";
import type { Client } from "@connectrpc/connect";
import {
  type Action,
  ActionSchema,
  type EnvironmentService,
  type GradeResponse,
  type Observation,
  Split,
} from "../../gen/codedrill/v1/environment_pb.js";
import type { Link, Problem } from "../link.js";

export type Move = NonNullable<MessageInitShape<typeof ActionSchema>["kind"]>;

/** The start of an episode, or a step and what came of it. */
export interface Moment {
  readonly action?: Action;
  readonly observation: Observation;
  readonly reward: number;
  readonly ending?: "terminated" | "truncated";
  /** The grade if the episode were left here. */
  readonly grade: GradeResponse;
}

export interface Episode extends Problem {
  readonly revision: number;
  readonly packDigest: string;
  readonly actions: readonly Action[];
  /** One more than there are actions. */
  readonly moments: readonly Moment[];
}

/** What an environment's view is given: the moments up to the one on show. */
export interface StageProps {
  readonly moments: readonly Moment[];
  readonly done: boolean;
  act(move: Move): void;
}

/**
 * Plays a link, reusing the steps that it shares with `known`. The server's episode is closed at
 * once, so an open page outlasts a restart or an expiry, and holds up no shutdown.
 */
export async function play(
  rpc: Client<typeof EnvironmentService>,
  link: Link,
  known?: Episode,
): Promise<Episode> {
  const { taskId, split, seed, actions = [] } = link;
  const moments = known ? sharedMoments(link, known) : [];
  const taken = Math.max(moments.length - 1, 0);
  const { episodeId, observation, revision, packDigest } = await rpc.reset({
    taskId,
    seed,
    split: split === "test" ? Split.TEST : Split.TRAIN,
    render: true,
    revision: link.revision,
    packDigest: link.packDigest,
    actions: actions.slice(0, taken),
  });
  try {
    const grade = () => rpc.grade({ episodeId });
    if (taken === 0) {
      moments[0] = { observation: observation as Observation, reward: 0, grade: await grade() };
    }
    for (const action of actions.slice(taken)) {
      const { observation, reward, terminated, truncated } = await rpc.step({ episodeId, action });
      moments.push({
        action,
        observation: observation as Observation,
        reward,
        ending: terminated ? "terminated" : truncated ? "truncated" : undefined,
        grade: await grade(),
      });
    }
    return { taskId, split, seed, revision, packDigest, actions, moments };
  } finally {
    // An episode that could not be closed expires.
    await rpc.close({ episodeId }).catch(() => {});
  }
}

function sharedMoments(link: Link, known: Episode): Moment[] {
  const { actions = [], packDigest = "" } = link;
  const same = (["taskId", "split", "seed", "revision"] as const).every(
    (field) => link[field] === known[field],
  );
  if (!same || packDigest !== known.packDigest) return [];
  const parted = known.actions.findIndex((action, index) => {
    const other = actions[index];
    return !other || !equals(ActionSchema, action, other);
  });
  return known.moments.slice(0, parted < 0 ? undefined : parted + 1);
}
