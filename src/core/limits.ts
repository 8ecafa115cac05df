import { Code, CodedrillError } from "./errors.js";

const KiB = 1024;
const MiB = 1024 * KiB;

/** One request or frame, as gRPC clients limit replies by default. */
export const MAX_MESSAGE_BYTES = 4 * MiB;
/** One action. Room for a long chain of thought before the answer. */
export const MAX_ACTION_BYTES = 1 * MiB + 64 * KiB;
/** An episode's actions together, so that `State` and a replay each fit in one message. */
export const MAX_HISTORY_BYTES = 3 * MiB;
/** One Python program. A policy's longer code is a wrong answer; a caller's is an error. */
export const MAX_CODE_BYTES = 256 * KiB;
/** The `calls` sent with `source_code`. */
export const MAX_CALLS = 256;
/** Calls in one `Rollout` frame. */
export const MAX_BATCH_CALLS = 4096;
/** Copies from one `Fork`. */
export const MAX_FORK_COUNT = 1024;
/** A client's own `episode_id`. */
export const MAX_EPISODE_ID_LENGTH = 128;

/** Refuses a caller's input that is past a limit, giving both numbers. */
export function checkLimit(what: string, value: number, limit: number): void {
  if (value > limit) {
    throw new CodedrillError(Code.InvalidArgument, `${what} is ${value}; the limit is ${limit}`);
  }
}
