import { type IncomingMessage, ServerResponse } from "node:http";
import type { Socket } from "node:net";
import type { Duplex } from "node:stream";
import { Code, CodedrillError, quote } from "../core/errors.js";
import { type AccessRules, refusal } from "./access.js";
import type { HttpRequest, HttpResponse, ServerContext } from "./context.js";
import { pathAndQuery } from "./http-json.js";
import type { Metrics } from "./metrics.js";
import type { OpenEnvSurface } from "./openenv/surface.js";
import { servePlayground } from "./playground.js";
import { refuse } from "./refuse.js";

export interface HttpRoutes {
  onRequest(request: HttpRequest, response: HttpResponse): Promise<void>;
  onUpgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void>;
}

/** Every path that is not an RPC. */
export function httpRoutes(
  context: ServerContext,
  metrics: Metrics,
  options: AccessRules & { readonly pingSeconds?: number },
): HttpRoutes {
  // Loaded on first use, so that a server for gRPC clients starts without it.
  let loaded: Promise<OpenEnvSurface> | undefined;
  const openEnv = () => {
    loaded ??= import("./openenv/surface.js").then(
      ({ OpenEnvSurface }) => new OpenEnvSurface(context, options.pingSeconds),
    );
    return loaded;
  };

  return {
    async onRequest(request, response) {
      try {
        const [path] = pathAndQuery(request);
        if (path === "/metrics") return await sendMetrics(metrics, response);
        if (await servePlayground(request, response, Boolean(options.token))) return;
        if (!(await (await openEnv()).serve(request, response))) throw noRoute(request);
      } catch (cause) {
        if (!response.headersSent) refuse(request, response, context.failed(cause));
      }
    },

    async onUpgrade(request, socket, head) {
      socket.on("error", () => socket.destroy());
      try {
        const refused = refusal(request, options);
        if (refused) throw refused;
        if (!(await openEnv()).upgrade(request, socket, head)) throw noRoute(request);
      } catch (cause) {
        const response = new ServerResponse(request);
        response.shouldKeepAlive = false;
        response.assignSocket(socket as Socket);
        response.once("finish", () => (socket as Socket).destroySoon());
        refuse(request, response, context.failed(cause));
      }
    },
  };
}

async function sendMetrics({ registry }: Metrics, response: HttpResponse): Promise<void> {
  const text = await registry.metrics();
  (response as ServerResponse).writeHead(200, { "content-type": registry.contentType }).end(text);
}

function noRoute(request: HttpRequest): CodedrillError {
  const message = `no route ${quote(pathAndQuery(request)[0])}; /openapi.json lists them`;
  return new CodedrillError(Code.NotFound, message);
}
