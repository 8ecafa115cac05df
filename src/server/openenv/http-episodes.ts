import type * as pb from "../../../gen/codedrill/v1/environment_pb.js";
import type { EpisodeService } from "../../core/service.js";
import type { Mount } from "./mount.js";
import { Session } from "./session.js";

/** Which episode an HTTP request means: the one it names, or else the last that none was named for. */
export class HttpEpisodes {
  #latest: Session;
  /** Set once the latest is stepped without its id, and cleared if its id is used. */
  #anonymous = false;

  constructor(
    readonly service: EpisodeService,
    readonly mount: Mount,
  ) {
    this.#latest = new Session(service, mount);
  }

  find(id?: string | null): Session {
    if (!id) return this.#latest;
    if (this.#latest.started && this.#latest.id === id) this.#anonymous = false;
    return new Session(this.service, this.mount, id);
  }

  findToStep(id?: string | null): Session {
    if (!id) this.#anonymous = this.#latest.started;
    return this.find(id);
  }

  /**
   * An unnamed episode gets an id of its own, as concurrent callers may each go on by that id. The
   * one before it is freed only if it was played without one, since nobody can then come back to it.
   */
  async reset(request: pb.ResetRequest): Promise<[Session, pb.ResetResponse]> {
    if (request.episodeId) {
      const named = this.find(request.episodeId);
      return [named, await named.reset(request)];
    }
    const session = this.#anonymous ? this.#latest : new Session(this.service, this.mount);
    this.#anonymous = false;
    const response = await session.reset(request);
    this.#latest = session;
    return [new Session(this.service, this.mount, response.episodeId), response];
  }
}
