import { once } from "node:events";
import { connect as connectHttp2 } from "node:http2";
import { connect } from "node:net";
import { Duplex, PassThrough } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { create, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { encodeEnvelope } from "@connectrpc/connect/protocol";
import { WebSocket } from "ws";
import {
  type CallSchema,
  EnvironmentService,
  RolloutRequestSchema,
} from "../../gen/codedrill/v1/environment_pb.js";
import { MAX_BATCH_CALLS, MAX_MESSAGE_BYTES } from "../../src/core/limits.js";
import type { Script } from "./scripts.js";

const STALL_MS = 15_000;
/** How long a client that sent too much stays to be refused. */
const LINGER_MS = 3000;
const EPISODES_LEFT = 32;
const FLOOD_FRAMES = 2000;
/** Far more than the server should hold for one client. */
const FLOOD_MEBIBYTES = 256;

type Call = MessageInitShape<typeof CallSchema>;

/** Each is one visit by a badly behaved client. */
export const NUISANCES: Record<string, (port: number, script: Script) => Promise<unknown>> = {
  async "gRPC: dies while it is being graded"(port, script) {
    const { socket, stream } = await rollout(port, script);
    await new Promise((written) => stream.write(frame([reset(script, script.actions)]), written));
    socket.resetAndDestroy();
  },
  async "gRPC: falls silent for ever"(port, script) {
    const { socket, incoming } = await rollout(port, script);
    socket.unpipe(incoming).resume().unref();
  },
  async "gRPC: keeps calling and reads no reply"(port, script) {
    const { socket, stream } = await rollout(port, script);
    const calls = frame(Array(256).fill({ request: { case: "listTasks", value: {} } }));
    for (let count = 0; count < FLOOD_FRAMES; count++) stream.write(calls);
    await sleep(STALL_MS);
    socket.destroy();
  },
  async "gRPC: stops in the middle of a message"(port, script) {
    const { socket, stream } = await rollout(port, script);
    stream.write(frame([reset(script, [filler(MAX_MESSAGE_BYTES / 2)])]).subarray(0, -1));
    await sleep(STALL_MS);
    socket.destroy();
  },
  async "gRPC: sends too many calls, too long an action, too large a message"(port, script) {
    const { socket, stream } = await rollout(port, script);
    stream.resume().write(frame(Array(MAX_BATCH_CALLS + 1).fill(reset(script))));
    stream.write(frame([reset(script, [filler(MAX_MESSAGE_BYTES / 2)])]));
    stream.write(frame([reset(script, [filler(2 * MAX_MESSAGE_BYTES)])]));
    await sleep(LINGER_MS);
    socket.destroy();
  },
  async "HTTP: never closes its episodes"(port, { taskId, seed }) {
    for (let count = 0; count < EPISODES_LEFT; count++) {
      const reply = await fetch(`http://127.0.0.1:${port}/${EnvironmentService.typeName}/Reset`, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify({ taskId, seed }),
      });
      if (!reply.ok) throw new Error(await reply.text());
      await reply.arrayBuffer();
    }
  },
  async "WebSocket: dies while it is being graded"(port, script) {
    const socket = await session(port, script);
    for (const text of script.actions)
      socket.send(JSON.stringify({ type: "step", data: { text } }));
    socket.terminate();
  },
  async "WebSocket: falls silent for ever"(port, script) {
    await session(port, script, { autoPong: false });
  },
  async "WebSocket: keeps calling and reads no reply"(port, script) {
    const socket = await session(port, script);
    socket.pause();
    for (let count = 0; count < FLOOD_FRAMES; count++) socket.send('{"type":"state"}');
    const large = Buffer.from(JSON.stringify({ type: "state", data: filler(2 ** 20) }));
    // With no mask to apply, every frame shares the one buffer.
    for (let count = 0; count < FLOOD_MEBIBYTES; count++) socket.send(large, { binary: false });
    await sleep(STALL_MS);
    socket.terminate();
  },
  async "WebSocket: sends too long an action, too large a message"(port, script) {
    const socket = await session(port, script);
    for (const bytes of [MAX_MESSAGE_BYTES / 2, 2 * MAX_MESSAGE_BYTES]) {
      socket.send(JSON.stringify({ type: "step", data: { text: filler(bytes) } }));
    }
    await sleep(LINGER_MS);
    socket.terminate();
  },
};

/** A `Rollout` stream that holds episodes. Unpiping `incoming` leaves it deaf, even to pings. */
async function rollout(port: number, script: Script) {
  const socket = connect(port, "127.0.0.1").on("error", ignore);
  const [incoming, outgoing] = [new PassThrough(), new PassThrough()];
  const wire = Duplex.from({ readable: incoming, writable: outgoing }).on("error", ignore);
  outgoing.on("error", ignore).pipe(socket).pipe(incoming.on("error", ignore));
  const http2 = connectHttp2(`http://127.0.0.1:${port}`, { createConnection: () => wire });
  socket.on("close", () => http2.destroy());
  const stream = http2.on("error", ignore).request({
    ":method": "POST",
    ":path": `/${EnvironmentService.typeName}/Rollout`,
    "content-type": "application/grpc",
    te: "trailers",
  });
  stream.on("error", ignore).write(frame(Array(EPISODES_LEFT).fill(reset(script))));
  await once(stream, "response");
  return { socket, incoming, stream };
}

/** A socket that holds an episode. */
async function session(port: number, { taskId, seed }: Script, options = {}): Promise<WebSocket> {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/ws`, { ...options, generateMask: ignore });
  await once(socket.on("error", ignore), "open");
  socket.send(JSON.stringify({ type: "reset", data: { task_id: taskId, seed, render: true } }));
  await once(socket, "message");
  return socket;
}

function reset({ taskId, seed }: Script, texts: readonly string[] = []): Call {
  const actions = texts.map((value) => ({ kind: { case: "text" as const, value } }));
  return { request: { case: "reset", value: { taskId, seed, actions } } };
}

function frame(calls: Call[]): Uint8Array {
  return encodeEnvelope(0, toBinary(RolloutRequestSchema, create(RolloutRequestSchema, { calls })));
}

function filler(bytes: number): string {
  return "x".repeat(bytes);
}

function ignore(): void {}
