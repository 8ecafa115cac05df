import { once } from "node:events";
import { connect } from "node:net";
import { create, createFileRegistry, fromBinary } from "@bufbuild/protobuf";
import { FileDescriptorProtoSchema, FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import { createClient } from "@connectrpc/connect";
import { createConnectTransport, createGrpcWebTransport } from "@connectrpc/connect-node";
import { expect, test } from "vitest";
import { EnvironmentService } from "../../../gen/codedrill/v1/environment_pb.js";
import { Code } from "../../../src/core/errors.js";
import { move, COUNTER_TASK as taskId } from "../../support/counter.js";
import { plainClient, unary } from "../../support/grpc-js.js";
import { serveCounter } from "../../support/server.js";

const SERVICE = "codedrill.v1.EnvironmentService";

async function post(url: string, method: string, body: object) {
  const headers = { "content-type": "application/json" };
  const response = await fetch(`${url}/${SERVICE}/${method}`, {
    method: "POST",
    headers,
    body: JSON.stringify(body),
  });
  return { status: response.status, body: await response.json() };
}

test("plain grpc-js plays an episode", async () => {
  const client = plainClient((await serveCounter()).server.port);
  const { episodeId, observation } = await unary(client, "Reset", { taskId, render: true });
  expect(observation.text).toBe("Add.");
  expect(await unary(client, "Step", { episodeId, action: { text: "4" } })).toMatchObject({
    reward: 4,
    observation: { text: "Now 4." },
  });
  await expect(unary(client, "State", { episodeId: "none" })).rejects.toMatchObject({
    code: Code.NotFound,
  });
});

test("JSON over HTTP/1.1 plays an episode, in either spelling, and includes zeros", async () => {
  const { url } = (await serveCounter()).server;
  const { episodeId } = (await post(url, "Reset", { task_id: taskId, split: "SPLIT_TEST" })).body;
  const { body } = await post(url, "Step", { episodeId, action: { custom: { add: 0 } } });
  expect(body).toMatchObject({
    reward: 0,
    terminated: false,
    observation: { custom: { total: 0 } },
  });
});

test("a misspelt JSON field is refused by name", async () => {
  const { url } = (await serveCounter()).server;
  expect(await post(url, "Reset", { taskId, sead: 3 })).toMatchObject({
    status: 400,
    body: { message: expect.stringContaining("sead") },
  });
});

test.each([
  ["gRPC-Web", createGrpcWebTransport, "1.1"],
  ["gRPC-Web", createGrpcWebTransport, "2"],
  ["Connect", createConnectTransport, "2"],
] as const)("%s works on the same port (%#)", async (_, createTransport, httpVersion) => {
  const { server } = await serveCounter();
  const rpc = createClient(
    EnvironmentService,
    createTransport({ baseUrl: server.url, httpVersion }),
  );
  expect((await rpc.grade({ taskId, actions: [move({ add: 30 })] })).score).toBe(0.3);
});

test("health is serving until the server drains", async () => {
  const { server, rpc } = await serveCounter();
  const health = plainClient(server.port, "grpc.health.v1.Health");
  expect(await unary(health, "Check", { service: SERVICE })).toEqual({ status: "SERVING" });
  await expect(unary(health, "Check", { service: "other" })).rejects.toMatchObject({
    code: Code.NotFound,
  });
  const watch = health.Watch({}).on("error", () => {});
  expect(await once(watch, "data")).toEqual([{ status: "SERVING" }]);
  await rpc.reset({ taskId });
  void server.close(3600);
  expect(await once(watch, "data")).toEqual([{ status: "NOT_SERVING" }]);
  expect(await unary(health, "Check", {})).toEqual({ status: "NOT_SERVING" });
  server.service.store.expireIdle(Infinity);
});

test("reflection lists the services, and describes the contract whole", async () => {
  const { server } = await serveCounter();
  const stream = plainClient(
    server.port,
    "grpc.reflection.v1.ServerReflection",
  ).ServerReflectionInfo();
  const ask = async (request: object) => {
    stream.write(request);
    return (await once(stream, "data"))[0];
  };
  expect((await ask({ listServices: "" })).listServicesResponse.service).toContainEqual({
    name: SERVICE,
  });
  expect((await ask({ fileContainingSymbol: "no.Such" })).errorResponse.errorCode).toBe(
    Code.NotFound,
  );
  const { fileDescriptorProto } = (await ask({ fileContainingSymbol: `${SERVICE}.Step` }))
    .fileDescriptorResponse;
  const file = fileDescriptorProto
    .map((bytes: Uint8Array) => fromBinary(FileDescriptorProtoSchema, bytes))
    .reverse();
  expect(
    createFileRegistry(create(FileDescriptorSetSchema, { file })).getService(SERVICE)?.methods,
  ).toHaveLength(8);
  stream.on("error", () => {}).cancel();
});

test("metrics count episodes, steps and errors", async () => {
  const { server, rpc } = await serveCounter();
  const { episodeId } = await rpc.reset({ taskId });
  await rpc.step({ episodeId, action: move({}) });
  await rpc.state({}).catch(() => {});
  const lines = (await (await fetch(`${server.url}/metrics`)).text()).split("\n");
  expect(lines).toEqual(
    expect.arrayContaining([
      "codedrill_episodes 1",
      "codedrill_steps_total 1",
      'codedrill_errors_total{code="not_found"} 1',
    ]),
  );
});

test.each([
  "x",
  "\x16\x03\x01junk",
  "PRI junk that is no HTTP/2 greeting",
  `POST /${SERVICE}/Reset HTTP/1.1\r\nHost: [\r\n\r\n`,
  `POST /${SERVICE}/Reset HTTP/1.0\r\n\r\n`,
])("a connection that sends %j harms no one else", async (bytes) => {
  const { server, rpc } = await serveCounter();
  const socket = connect(server.port, "127.0.0.1").on("error", () => {});
  await new Promise((resolve) => socket.resume().end(bytes).once("close", resolve));
  expect((await rpc.listTasks({})).tasks).toHaveLength(1);
});
