import { create } from "@bufbuild/protobuf";
import { ListTasksRequestSchema } from "../../gen/codedrill/v1/environment_pb.js";
import type { CodedrillError } from "../core/errors.js";
import { type Credentials, Stream } from "./stream.js";
import type { Address, Target } from "./target.js";

const FIRST_PAUSE_MS = 50;
const LONGEST_PAUSE_MS = 2_000;
/** How long new episodes avoid a replica that was full or stopping. */
const REST_MS = 1_000;

/** Doubles with each failure. The jitter keeps clients from coming back in step. */
export function backoffMs(failures: number): number {
  return Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** failures) * (0.5 + Math.random() / 2);
}

/** One address, its stream, and what is known of its health. */
export class Replica {
  /** Why its last stream ended. It takes no calls until it has answered a probe. */
  error: CodedrillError | undefined;
  everAnswered = false;
  #stream: Stream | undefined;
  #failures = 0;
  #probeAt = 0;
  #restUntil = 0;

  constructor(
    readonly target: Target,
    readonly address: Address,
    private readonly credentials: Credentials,
  ) {}

  get load(): number {
    return this.#stream?.load ?? 0;
  }

  get resting(): boolean {
    return performance.now() < this.#restUntil;
  }

  rest(): void {
    this.#restUntil = performance.now() + REST_MS;
  }

  open(): Stream {
    this.#stream ??= new Stream(this.target, this.address, this.credentials, {
      answered: () => {
        this.error = undefined;
        this.everAnswered = true;
        this.#failures = 0;
      },
      lost: (error) => {
        this.error = error;
        this.#stream = undefined;
        this.#probeAt = performance.now() + backoffMs(this.#failures++);
      },
    });
    return this.#stream;
  }

  /** Asks a lost replica whether it is back, without making a real call wait on it. */
  probe(): void {
    if (!this.error || this.#stream || performance.now() < this.#probeAt) return;
    this.open().send({ case: "listTasks", value: create(ListTasksRequestSchema) }, () => {});
  }

  close(error: CodedrillError): void {
    this.#stream?.end(error);
  }
}
