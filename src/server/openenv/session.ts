import { create } from "@bufbuild/protobuf";
import * as pb from "../../../gen/codedrill/v1/environment_pb.js";
import { type Awaitable, andThen } from "../../core/awaitable.js";
import type { Channel } from "../../core/environment.js";
import type { Episode } from "../../core/episode.js";
import { Code, CodedrillError } from "../../core/errors.js";
import { replay } from "../../core/replay.js";
import type { EpisodeService } from "../../core/service.js";
import type { Owner } from "../../core/store.js";
import type { Mount } from "./mount.js";
import { NO_EPISODE, stateJson } from "./replies.js";
import { encode, type Json } from "./wire.js";

/** OpenEnv's idea of an environment: one episode at a time, which `reset` replaces. */
export class Session {
  #id: string | undefined;
  /** Clients reuse names such as "episode-1", so on a socket a name is echoed and never looked up. */
  #label = "";

  /** A session with a `name` keeps its episodes under that id, where any connection finds them. */
  constructor(
    readonly service: EpisodeService,
    readonly mount: Mount,
    readonly name?: string,
    readonly owner?: Owner,
  ) {
    this.#id = name;
  }

  get started(): boolean {
    return this.#id !== undefined;
  }

  get id(): string {
    if (this.#id !== undefined) return this.#id;
    throw new CodedrillError(Code.FailedPrecondition, "no episode has started; call reset first");
  }

  get episode(): Episode {
    return this.service.store.get(this.id).episode;
  }

  get channel(): Channel {
    return this.started ? this.episode.problem.environment.channel : this.mount.channel();
  }

  /** Undefined unless an episode is live. It counts as a use, so the episode does not expire. */
  peek(): Episode | undefined {
    return this.#id === undefined ? undefined : this.service.store.peek(this.#id)?.episode;
  }

  reset(request: pb.ResetRequest): Awaitable<pb.ResetResponse> {
    const { service } = this;
    const start = (episodeId: string) =>
      andThen(service.reset({ ...request, episodeId }, this.owner), (response) => {
        this.#id = response.episodeId;
        this.#label = request.episodeId;
        return response;
      });
    // While draining, the service throws; with no id it does so before looking at the old episode.
    const refused = () => service.draining && start("");
    if (!this.peek()) return refused() || start(this.name ?? "");
    // The old episode must go first, to make room; but a reset that fails must not cost it.
    return andThen(replay(service.catalog, request), () => {
      return refused() || andThen(this.close(), () => start(this.name ?? ""));
    });
  }

  step(action: pb.Action, stepIndex?: number): Awaitable<pb.StepResponse> {
    return this.service.step(
      create(pb.StepRequestSchema, { episodeId: this.id, action, stepIndex }),
    );
  }

  state(): Awaitable<Json> {
    if (!this.started) return NO_EPISODE;
    const request = create(pb.StateRequestSchema, { episodeId: this.id });
    return andThen(this.service.state(request), (state) =>
      stateJson({ ...state, episodeId: this.#label || state.episodeId }),
    );
  }

  grade(): Awaitable<Json> {
    const request = create(pb.GradeRequestSchema, { episodeId: this.id });
    return andThen(this.service.grade(request), (grade) => encode(pb.GradeResponseSchema, grade));
  }

  close(): Awaitable<unknown> {
    const episodeId = this.#id;
    this.#id = this.name;
    return episodeId && this.service.close(create(pb.CloseRequestSchema, { episodeId }));
  }
}
