import type { ServerResponse } from "node:http";
import { codeToHttpStatus, codeToString } from "@connectrpc/connect/protocol-connect";
import { Code, type CodedrillError } from "../core/errors.js";
import type { HttpRequest, HttpResponse } from "./context.js";

/** Answers a request that reached no surface, in the form that its client reads. */
export function refuse(
  request: HttpRequest,
  response: HttpResponse,
  { code, message }: CodedrillError,
): void {
  const type = request.headers["content-type"] ?? "";
  const reply = response as ServerResponse;
  if (type.startsWith("application/grpc")) {
    const status = {
      "grpc-status": code === Code.NotFound ? Code.Unimplemented : code,
      "grpc-message": encodeURIComponent(message.toWellFormed()),
    };
    const headers = { "content-type": "application/grpc", ...status };
    // gRPC wants a status with no body to come as one frame, which only the stream can send.
    if ("stream" in response)
      response.stream.respond({ ":status": 200, ...headers }, { endStream: true });
    else reply.writeHead(200, headers).end();
    return;
  }
  if (code === Code.Unauthenticated)
    reply.setHeader("www-authenticate", ["Bearer", 'Basic realm="codedrill"']);
  reply.writeHead(codeToHttpStatus(code), { "content-type": "application/json" });
  reply.end(JSON.stringify({ code: codeToString(code), message }));
}
