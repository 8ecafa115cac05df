import type { IncomingMessage, ServerResponse } from "node:http";
import type { Http2ServerRequest, Http2ServerResponse } from "node:http2";
import type { Logger } from "pino";
import type { CodedrillError } from "../core/errors.js";
import type { EpisodeService } from "../core/service.js";

export type HttpRequest = IncomingMessage | Http2ServerRequest;
export type HttpResponse = ServerResponse | Http2ServerResponse;

/** What every surface of one server shares. */
export interface ServerContext {
  readonly service: EpisodeService;
  readonly log: Logger;
  /** Aborts when the server starts to drain. */
  readonly draining: AbortSignal;
  /** Aborts when streams and sockets must end, with the error to end them with. */
  readonly stopping: AbortSignal;
  /** Counts a failed call, logs it if it is our fault, and returns it as the one error type. */
  failed(cause: unknown): CodedrillError;
}
