import { execFileSync } from "node:child_process";
import { request } from "node:http";
import { get } from "node:https";
import { expect, test } from "vitest";
import { Code } from "../../src/core/errors.js";
import { plainClient, unary } from "../support/grpc-js.js";
import { serveCounter } from "../support/server.js";

const HEALTH = "grpc.health.v1.Health";

function statusOf(port: number, headers: Record<string, string>): Promise<number | undefined> {
  return new Promise((resolve, reject) => {
    request({ host: "127.0.0.1", port, path: "/metrics", headers }, (response) =>
      resolve(response.resume().statusCode),
    )
      .on("error", reject)
      .end();
  });
}

test("a server binds loopback unless told otherwise", async () => {
  expect((await serveCounter()).server.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
});

test("a token guards everything but health", async () => {
  const { port } = (await serveCounter({ token: "sesame" })).server;
  const client = plainClient(port);
  for (const [token, cause] of [
    [undefined, "missing"],
    ["guess", "wrong"],
  ]) {
    const refused = { code: Code.Unauthenticated, details: expect.stringContaining(`${cause}`) };
    await expect(unary(client, "ListTasks", {}, token)).rejects.toMatchObject(refused);
  }
  expect((await unary(client, "ListTasks", {}, "sesame")).tasks).toHaveLength(1);
  expect(await unary(plainClient(port, HEALTH), "Check", {})).toEqual({ status: "SERVING" });
  const sent = [
    "",
    "sesame",
    "bearer sesame",
    `Basic ${btoa("anyone:sesame")}`,
    `Basic ${btoa("sesame:")}`,
  ];
  expect(await Promise.all(sent.map((authorization) => statusOf(port, { authorization })))).toEqual(
    [401, 401, 200, 200, 401],
  );
});

test.each([
  ["its own page", "http://localhost:1", "localhost:1", 200],
  ["an allowed site", "https://lab.example", "localhost:1", 200],
  ["another site", "https://other.example", "localhost:1", 403],
  ["another local port", "http://localhost:2", "localhost:1", 403],
  ["a site that points its name at loopback", "http://other.example:1", "other.example:1", 403],
  ["a sandboxed frame", "null", "localhost:1", 403],
])("a request from %s", async (_, origin, host, status) => {
  const { port } = (await serveCounter({ allowOrigins: ["https://lab.example"] })).server;
  expect(await statusOf(port, { origin, host })).toBe(status);
});

test("with TLS, both HTTP versions work, and only health is answered in the clear", async () => {
  const flags =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout - -subj /CN=localhost";
  const pem = execFileSync("openssl", flags.split(" "), { stdio: ["ignore", "pipe", "ignore"] });
  const { port } = (await serveCounter({ tls: { cert: pem, key: pem } })).server;
  expect((await unary(plainClient(port, undefined, pem), "ListTasks", {})).tasks).toHaveLength(1);
  const secure = { host: "127.0.0.1", servername: "localhost", port, path: "/metrics", ca: pem };
  expect(
    await new Promise((resolve) =>
      get(secure, (response) => resolve(response.resume().statusCode)),
    ),
  ).toBe(200);
  await expect(unary(plainClient(port), "ListTasks", {})).rejects.toMatchObject({
    details: expect.stringContaining("needs TLS"),
  });
  expect(await unary(plainClient(port, HEALTH), "Check", {})).toEqual({ status: "SERVING" });
});
