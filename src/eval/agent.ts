import type { Episode } from "../core/episode.js";
import type { Random } from "../core/random.js";
import type { TrajectoryStep } from "./trajectory.js";

/** What an agent may look at before a step. */
export interface Turn {
  readonly prompt: string;
  readonly steps: readonly TrajectoryStep[];
  /** The same episode, played locally, because a server never reveals an answer. */
  readonly shadow: Episode | undefined;
  readonly random: Random;
  /** Aborted when the run stops. */
  readonly signal: AbortSignal;
}

export interface Reply {
  readonly text: string;
  /** Why the model's endpoint gave no reply. */
  readonly apiError?: string;
  readonly promptTokens?: number;
  readonly completionTokens?: number;
}

export interface Agent {
  readonly name: string;
  readonly model: string | null;
  /** Whether it can play only tasks that are loaded locally. */
  readonly needsShadow: boolean;
  /** The episode is graded as it stands after this many steps. */
  readonly maxSteps: number;
  reply(turn: Turn): Promise<Reply>;
}

export const oracleAgent = scripted("oracle", ({ problem, state }) =>
  problem.environment.oracle(state),
);

export const randomAgent = scripted("random", ({ problem, state }, random) =>
  problem.environment.randomAction(state, random),
);

type Move = Parameters<Episode["action"]>[0];

/** Sends its moves as a model should write them, so that a run is supervised data too. */
function scripted(
  name: string,
  choose: (shadow: Episode, random: Random) => Move | Promise<Move>,
): Agent {
  return {
    name,
    model: null,
    needsShadow: true,
    maxSteps: Infinity,
    async reply({ shadow, random }) {
      if (!shadow) throw new TypeError(`the ${name} agent was given no shadow episode`);
      return { text: shadow.problem.environment.format(await choose(shadow, random)) };
    },
  };
}
