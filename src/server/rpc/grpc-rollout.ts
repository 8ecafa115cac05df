import { once } from "node:events";
import { Http2ServerRequest, type Http2ServerResponse } from "node:http2";
import { Code, CodedrillError } from "../../core/errors.js";
import type { HttpRequest, ServerContext } from "../context.js";
import { decodeFrames, encodeFrames } from "./grpc-frames.js";
import { Rollout } from "./rollout.js";

const PATH = "/codedrill.v1.EnvironmentService/Rollout";
const CONTENT_TYPES = ["application/grpc", "application/grpc+proto"];

/** Whether a request is `Rollout` as trainers call it: binary gRPC, with no compression or deadline. */
export function isPlainRollout(request: HttpRequest): request is Http2ServerRequest {
  const { url, method, headers } = request;
  return (
    url === PATH &&
    method === "POST" &&
    request instanceof Http2ServerRequest &&
    CONTENT_TYPES.includes(headers["content-type"] ?? "") &&
    (headers["grpc-encoding"] ?? "identity") === "identity" &&
    headers["grpc-timeout"] === undefined
  );
}

/** Serves it without Connect, whose pipeline and copies cost more than the steps themselves. */
export async function servePlainRollout(
  context: ServerContext,
  request: Http2ServerRequest,
  response: Http2ServerResponse,
): Promise<void> {
  const ended = new AbortController();
  const stop = () => ended.abort(context.stopping.reason);
  context.stopping.addEventListener("abort", stop);
  response.once("close", () => ended.abort(new CodedrillError(Code.Canceled, "the client left")));
  response.writeHead(200, { "content-type": request.headers["content-type"] });
  try {
    context.stopping.throwIfAborted();
    const frames = decodeFrames(chunksOf(request));
    for await (const results of new Rollout(context).run(frames, ended.signal)) {
      for (const frame of encodeFrames(results)) {
        ended.signal.throwIfAborted();
        if (!response.write(frame)) await once(response, "drain", { signal: ended.signal });
      }
    }
    response.addTrailers({ "grpc-status": 0 });
  } catch (cause) {
    const { code, message } = ended.signal.aborted
      ? CodedrillError.from(ended.signal.reason)
      : context.failed(cause);
    const text = encodeURIComponent(message.toWellFormed());
    response.addTrailers({ "grpc-status": code, "grpc-message": text });
  } finally {
    context.stopping.removeEventListener("abort", stop);
    response.end();
  }
}

async function* chunksOf(request: Http2ServerRequest): AsyncGenerator<Buffer> {
  try {
    yield* request.iterator({ destroyOnReturn: false });
  } finally {
    // A stream with unread data would never close.
    request.resume();
  }
}
