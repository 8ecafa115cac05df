import { on, once } from "node:events";
import { afterAll, onTestFinished } from "vitest";
import { type ClientOptions, WebSocket } from "ws";
import { builtInEnvironments } from "../../../src/environments/registry.js";
import { startServer } from "../../../src/server/server.js";
import { counter } from "../../support/counter.js";
import type { Dynamic } from "../../support/grpc-js.js";
import { sandbox } from "../../support/sandbox.js";

/** One server for a whole test file, of the built-in environments and the counter. */
export async function serveAll() {
  const environments = [...builtInEnvironments(sandbox), counter().environment];
  const server = await startServer({ environments, port: 0 });
  afterAll(() => server.close());
  return server;
}

/** An open socket that ends with the test. */
export async function openSocket(url: string, options?: ClientOptions) {
  const socket = new WebSocket(url, options);
  socket.on("error", () => {});
  onTestFinished(() => socket.terminate());
  const frames = on(socket, "message", { close: ["close"] });
  const closed = new Promise<number>((resolve) => socket.once("close", resolve));
  await once(socket, "open");
  const send = (message: unknown) => socket.send(JSON.stringify(message));
  const next = async (): Promise<Dynamic> => JSON.parse((await frames.next()).value[0]);
  const ask = async (type: string, data?: unknown, rest?: object): Promise<Dynamic> => {
    send({ type, data, ...rest });
    return (await next()).data;
  };
  return { socket, closed, send, next, ask };
}

/** GET, or POST if there is a body. A string or bytes are sent as they are. */
export async function request(url: string, body?: unknown, init?: RequestInit) {
  const raw = typeof body === "string" || body instanceof Uint8Array;
  const sent = { method: "POST", body: raw ? (body as BodyInit) : JSON.stringify(body) };
  const response = await fetch(url, { ...(body !== undefined && sent), ...init });
  const text = await response.text();
  const json: Dynamic = text ? JSON.parse(text) : undefined;
  return { status: response.status, headers: response.headers, json };
}

/** Calls routes under one base URL, each of which must succeed. */
export function routesAt(base: string) {
  return async (path: string, body?: unknown): Promise<Dynamic> => {
    const { status, json } = await request(base + path, body);
    if (status !== 200) throw new Error(`${path} gave ${status}: ${JSON.stringify(json)}`);
    return json;
  };
}
