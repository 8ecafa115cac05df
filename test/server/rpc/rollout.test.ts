import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { createClient } from "@connectrpc/connect";
import { compressionGzip, createGrpcTransport } from "@connectrpc/connect-node";
import { expect, onTestFinished, test, vi } from "vitest";
import { EnvironmentService } from "../../../gen/codedrill/v1/environment_pb.js";
import { Code } from "../../../src/core/errors.js";
import { MAX_BATCH_CALLS } from "../../../src/core/limits.js";
import { MAX_UNANSWERED_CALLS } from "../../../src/server/rpc/rollout.js";
import { move, COUNTER_TASK as taskId, totalOf } from "../../support/counter.js";
import { type Dynamic, plainClient } from "../../support/grpc-js.js";
import { serveCounter } from "../../support/server.js";

const eventually = (check: () => void) => vi.waitFor(check, 60_000);
const reset = (episodeId: string) => ({ reset: { taskId, episodeId } });
const step = (episodeId: string, move: Record<string, number | string>) => {
  const fields = Object.entries(move).map(([name, value]) => [
    name,
    { [`${typeof value}Value`]: value },
  ]);
  return {
    step: {
      episodeId,
      action: { custom: { structValue: { fields: Object.fromEntries(fields) } } },
    },
  };
};

/** A stream whose calls are tagged 0, 1, 2… in the order sent. */
function openStream(port: number) {
  const stream = plainClient(port).Rollout();
  const frames: Dynamic[] = [];
  const results: Dynamic[] = [];
  const status = new Promise<Dynamic>((resolve) => stream.on("status", resolve));
  stream.on("error", () => {});
  stream.on("data", (frame: Dynamic) => {
    frames.push(frame);
    results.push(...frame.results);
  });
  onTestFinished(() => stream.cancel());
  let tag = 0;
  const send = (...calls: object[]) =>
    stream.write({ calls: calls.map((call) => ({ tag: tag++, ...call })) });
  const received = (count: number) => eventually(() => expect(results.length).toBe(count));
  return { stream, frames, results, status, send, received };
}

test("a frame carries every kind of call, and a bad one fails alone", async () => {
  const { server } = await serveCounter();
  const { send, results, received } = openStream(server.port);
  const a = { episodeId: "a" };
  send(
    { listTasks: {} },
    reset("a"),
    step("b", {}),
    {},
    step("a", { add: 2 }),
    { state: a },
    { grade: a },
    { fork: a },
    { close: a },
  );
  await received(9);
  expect(results).toMatchObject([
    { tag: 0, listTasks: { tasks: [{ id: taskId }] } },
    { tag: 1, reset: a },
    { tag: 2, error: { code: Code.NotFound } },
    { tag: 3, error: { code: Code.InvalidArgument } },
    { tag: 4, step: { reward: 2 } },
    { tag: 5, state: { stepCount: 1 } },
    { tag: 6, grade: { totalReward: 1 } },
    { tag: 7, fork: { episodeIds: [expect.any(String)] } },
    { tag: 8, close: {} },
  ]);
});

test("a slow grade delays its own episode's later calls, and no other's", async () => {
  const { server, open } = await serveCounter();
  const { send, results, received } = openStream(server.port);
  send(reset("a"), reset("b"), step("a", { gate: "slow" }), step("a", { add: 1 }), step("b", {}));
  send(step("b", {}));
  await received(4);
  open("slow");
  await received(6);
  expect(results.map(({ tag }) => tag)).toEqual([0, 1, 4, 5, 2, 3]);
});

test("every call of an oversized batch fails with the limit, and the stream goes on", async () => {
  const { server, store } = await serveCounter();
  const { send, results, received } = openStream(server.port);
  send(...Array(MAX_BATCH_CALLS + 1).fill(reset("")));
  send(reset("a"));
  await received(MAX_BATCH_CALLS + 2);
  expect(results[0].error.message).toContain(`the limit is ${MAX_BATCH_CALLS}`);
  expect(store.size).toBe(1);
});

test("replies past 4 MiB come in frames that a default client accepts", async () => {
  const { server } = await serveCounter();
  const { send, frames, received } = openStream(server.port);
  send(
    reset("a"),
    step("a", { pad: 1_500_000, gate: "" }),
    ...Array(9).fill({ state: { episodeId: "a" } }),
  );
  await received(11);
  expect(frames.length).toBeGreaterThanOrEqual(5);
});

test("a client that half-closes gets its last answers, and its episodes are freed", async () => {
  const { server, store, open } = await serveCounter();
  const { stream, send, received, status } = openStream(server.port);
  send(reset("a"), { fork: { episodeId: "a", count: 2 } }, step("a", { gate: "slow" }));
  stream.end();
  await received(2);
  expect(store.size).toBe(3);
  open("slow");
  await received(3);
  expect((await status).code).toBe(0);
  expect(store.size).toBe(0);
});

test("a client that dies in the middle of a grade leaves nothing behind", async () => {
  const { server, store, open } = await serveCounter();
  const { stream, send, received } = openStream(server.port);
  send(reset("a"), step("a", { gate: "slow" }), { fork: { episodeId: "a" } });
  await received(1);
  stream.cancel();
  await eventually(() => expect(store.size).toBe(0));
  open("slow");
  await sleep(0);
  expect([store.size, store.retainedBytes]).toEqual([0, 0]);
});

test("a client that thinks for long keeps its episodes, and one that vanishes loses them", async () => {
  const { server, store } = await serveCounter({ pingSeconds: 1 });
  const links: Socket[] = [];
  const proxy = createServer((near) => {
    const far = connect(server.port, "127.0.0.1");
    near
      .on("error", () => {})
      .pipe(far.on("error", () => {}))
      .pipe(near);
    links.push(near, far);
  }).listen(0, "127.0.0.1");
  onTestFinished(() => {
    proxy.close();
    for (const link of links) link.destroy();
  });
  await once(proxy, "listening");
  const { send, received } = openStream((proxy.address() as AddressInfo).port);
  send(reset("a"));
  await received(1);
  await sleep(2500);
  store.expireIdle(Infinity);
  expect(store.size).toBe(1);
  // The network goes silent without closing anything.
  for (const link of links) link.unpipe();
  await eventually(() => expect(store.size).toBe(0));
});

test("a reader that stalls stops only its own stream from being read", async () => {
  const { server } = await serveCounter();
  const stalled = openStream(server.port);
  stalled.stream.pause();
  const frames = 40;
  stalled.send(reset("a"), step("a", { pad: 1000 }));
  for (let frame = 0; frame < frames; frame++)
    stalled.send(...Array(1024).fill({ state: { episodeId: "a" } }), reset(""));
  const { counts } = server.service;
  await eventually(() => expect(counts.resets).toBeGreaterThanOrEqual(MAX_UNANSWERED_CALLS / 1024));

  const other = openStream(server.port);
  other.send(reset("b"), step("b", { add: 1 }));
  await other.received(2);
  await sleep(500);
  expect(counts.resets).toBeLessThan(frames);
  stalled.stream.resume();
  await stalled.received(2 + frames * 1025);
});

test("a draining server finishes live episodes, refuses new ones, then ends its streams", async () => {
  const { server } = await serveCounter();
  const { send, results, received, status } = openStream(server.port);
  send(reset("a"));
  await received(1);
  const closed = server.close(3600);
  send(reset("b"), step("a", { add: 1 }));
  await received(3);
  expect(results.slice(1)).toMatchObject([
    { error: { code: Code.Unavailable } },
    { step: { reward: 1 } },
  ]);
  send({ close: { episodeId: "a" } });
  await closed;
  expect((await status).code).toBe(Code.Unavailable);
});

test.each([
  ["compression", { sendCompression: compressionGzip, compressMinBytes: 0 }],
  ["a deadline", { defaultTimeoutMs: 600_000 }],
  ["JSON", { useBinaryFormat: false }],
])("a stream with %s gets the same answers, in frames under 4 MiB", async (_, options) => {
  const { server } = await serveCounter();
  const transport = createGrpcTransport({ baseUrl: server.url, readMaxBytes: 2 ** 22, ...options });
  const calls = Array.from({ length: 5 }, (_, seed) => ({
    request: {
      case: "reset" as const,
      value: { taskId, seed, actions: [move({ pad: 1_000_000 })] },
    },
  }));
  const totals = [];
  const frames = createClient(EnvironmentService, transport).rollout(Readable.from([{ calls }]));
  for await (const { results } of frames) {
    for (const { response } of results)
      totals.push(response.case === "reset" && totalOf(response.value.observation));
  }
  expect(totals).toEqual([0, 1, 2, 3, 4]);
});
