import type { Http2ServerResponse } from "node:http2";
import { ConnectError, type ConnectRouter } from "@connectrpc/connect";
import { connectNodeAdapter } from "@connectrpc/connect-node";
import { EnvironmentService } from "../../../gen/codedrill/v1/environment_pb.js";
import { Health } from "../../../gen/grpc/health/v1/health_pb.js";
import { ServerReflection } from "../../../gen/grpc/reflection/v1/reflection_pb.js";
import type { Awaitable } from "../../core/awaitable.js";
import { MAX_MESSAGE_BYTES } from "../../core/limits.js";
import type { HttpRequest, HttpResponse, ServerContext } from "../context.js";
import { isPlainRollout, servePlainRollout } from "./grpc-rollout.js";
import { health } from "./health.js";
import { reflection } from "./reflection.js";
import { inFrames, Rollout } from "./rollout.js";

type Handler = (request: HttpRequest, response: HttpResponse) => void;

/** Serves gRPC, gRPC-Web and Connect, and passes any other path to `fallback`. */
export function rpcHandler(context: ServerContext, fallback: Handler): Handler {
  const handle = connectNodeAdapter({
    routes: (router) => addRoutes(router, context),
    fallback: fallback as Parameters<typeof connectNodeAdapter>[0]["fallback"],
    shutdownSignal: context.stopping,
    readMaxBytes: MAX_MESSAGE_BYTES,
    // Compressing a reply costs more than sending it, on the networks that trainers use.
    compressMinBytes: Number.MAX_SAFE_INTEGER,
    binaryOptions: { readUnknownFields: false },
    // A misspelt `seed` that was ignored would silently be seed 0.
    jsonOptions: { alwaysEmitImplicit: true, ignoreUnknownFields: false },
  });
  return (request, response) => {
    if (isPlainRollout(request))
      return void servePlainRollout(context, request, response as Http2ServerResponse);
    // Older tools ask for reflection under its first name. The messages are the same.
    request.url = request.url?.replace("/grpc.reflection.v1alpha.", "/grpc.reflection.v1.");
    handle(request, response);
  };
}

function addRoutes(router: ConnectRouter, context: ServerContext): void {
  const { service } = context;
  const unary =
    <Request, Response>(call: (request: Request) => Awaitable<Response>) =>
    async (request: Request) => {
      try {
        return await call(request);
      } catch (cause) {
        const { message, code } = context.failed(cause);
        throw new ConnectError(message, code);
      }
    };
  router.service(EnvironmentService, {
    listTasks: () => service.listTasks(),
    reset: unary((request) => service.reset(request)),
    step: unary((request) => service.step(request)),
    state: unary((request) => service.state(request)),
    grade: unary((request) => service.grade(request)),
    fork: unary((request) => service.fork(request)),
    close: unary((request) => service.close(request)),
    async *rollout(frames, { signal }) {
      for await (const results of new Rollout(context).run(frames, signal))
        yield* inFrames(results);
    },
  });
  router.service(Health, health(context.draining));
  router.service(ServerReflection, reflection([EnvironmentService, Health, ServerReflection]));
}
