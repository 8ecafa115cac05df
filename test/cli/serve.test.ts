import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, symlinkSync } from "node:fs";
import { get } from "node:https";
import { type AddressInfo, createServer } from "node:net";
import { status as Status } from "@grpc/grpc-js";
import { expect, onTestFinished, test } from "vitest";
import { Client } from "../../src/client/client.js";
import { packagePath } from "../../src/core/package-path.js";
import { plainClient, unary } from "../support/grpc-js.js";
import { python } from "../support/python.js";
import { scratchFiles } from "../support/scratch.js";
import { eventually, MAIN, running, serveProcess } from "./serve-process.js";

const scratch = scratchFiles();

const TOKEN = "s3cret-t0ken";
const FAULTY = packagePath("test/cli/faulty-environment.mjs");
const A_WEEK = String(7 * 24 * 3600);
const CLASSIC = { taskId: "review/classic" };
const DETECT = { text: '{"detected_issues": ["wrong operator"]}' };
const RISK = { text: '{"risk_level": "medium"}' };
const FIX = { text: "```python\ndef add(a, b):\n    return b + a\n```" };

async function health(port: number): Promise<string> {
  return (await unary(plainClient(port, "grpc.health.v1.Health"), "Check", {})).status;
}

test("on SIGTERM a live episode is graded to its end, new ones are refused, and then it exits", async () => {
  const server = await serveProcess({ CODEDRILL_DRAIN_SECONDS: A_WEEK });
  const rpc = plainClient(server.port);
  const { episodeId } = await unary(rpc, "Reset", CLASSIC);
  const workers = server.workers();
  server.child.kill("SIGTERM");
  await server.logged("draining");

  expect(await health(server.port)).toBe("NOT_SERVING");
  expect((await fetch(`${server.url}/health`)).status).toBe(503);
  await expect(unary(rpc, "Reset", CLASSIC)).rejects.toMatchObject({ code: Status.UNAVAILABLE });
  for (const action of [DETECT, RISK]) await unary(rpc, "Step", { episodeId, action });
  expect((await unary(rpc, "Step", { episodeId, action: FIX })).reward).toBe(0.5);

  await unary(rpc, "Close", { episodeId });
  expect(await server.status).toBe(0);
  expect(server.logs().at(-1).msg).toBe("stopped");
  expect(workers).toHaveLength(1);
  expect(running(workers)).toEqual([]);
});

test("the drain ends on time despite an open stream and an environment's timer", async () => {
  const server = await serveProcess({ CODEDRILL_DRAIN_SECONDS: "1", CODEDRILL_ENV: FAULTY });
  const client = new Client(server.url);
  onTestFinished(() => client.close());
  await client.reset("faulty/throw");
  server.child.kill("SIGTERM");
  expect(await server.status).toBe(0);
  expect(server.logs()).toContainEqual(expect.objectContaining({ msg: "draining", episodes: 1 }));
});

test("a second signal cuts the drain short", async () => {
  const server = await serveProcess({ CODEDRILL_DRAIN_SECONDS: A_WEEK, CODEDRILL_ENV: FAULTY });
  await unary(plainClient(server.port), "Reset", { taskId: "faulty/throw" });
  server.child.kill("SIGTERM");
  await server.logged("draining");
  server.child.kill("SIGTERM");
  expect(await server.status).toBe(1);
});

test("each log line is JSON, in which a policy's text stays text, and no token appears", async () => {
  const server = await serveProcess({
    // As a Secret that was made from a file has it.
    CODEDRILL_TOKEN: `${TOKEN}\n`,
    CODEDRILL_ENV: FAULTY,
    CODEDRILL_LOG_LEVEL: "debug",
  });
  const text = '"}\r\n{"level":60,"msg":"forged"}\n\u001b[2J %s %j \0';
  const rpc = plainClient(server.port);
  const grade = (token: string) =>
    unary(rpc, "Grade", { taskId: "faulty/throw", actions: [{ text }] }, token);
  await expect(grade(TOKEN)).rejects.toMatchObject({ code: Status.INTERNAL });
  await expect(grade(`${TOKEN}x`)).rejects.toMatchObject({ code: Status.UNAUTHENTICATED });
  server.child.kill("SIGINT");
  expect(await server.status).toBe(0);

  const errors = server.logs().filter(({ level }) => level >= 50);
  expect(errors).toMatchObject([
    { msg: "a call failed", err: { message: expect.stringContaining(text) } },
  ]);
  expect(server.output.stderr).not.toContain("\u001b");
  expect(server.output.stderr).not.toContain(TOKEN);
  expect(server.output.stdout).toBe(`codedrill listening on ${server.url}\n`);
});

test("Prometheus's parser reads the metrics, which count what was done and need the token", async () => {
  const { url, port } = await serveProcess({ CODEDRILL_TOKEN: TOKEN });
  const rpc = plainClient(port);
  const { episodeId } = await unary(rpc, "Reset", CLASSIC, TOKEN);
  for (const action of [DETECT, RISK, FIX]) await unary(rpc, "Step", { episodeId, action }, TOKEN);
  expect((await fetch(`${url}/metrics`)).status).toBe(401);

  const reply = await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${TOKEN}` } });
  const parse = `
import json, sys
from prometheus_client.parser import text_string_to_metric_families as parse
samples = [sample for family in parse(sys.stdin.read()) for sample in family.samples]
print(json.dumps({" ".join([s.name, *s.labels.values()]): repr(float(s.value)) for s in samples}))`;
  const input = await reply.text();
  expect(input).not.toMatch(/^# TYPE \w+_total gauge/m);
  const samples = JSON.parse(execFileSync(python, ["-c", parse], { input, encoding: "utf8" }));
  expect(samples).toMatchObject({
    codedrill_resets_total: "1.0",
    codedrill_steps_total: "3.0",
    codedrill_episodes: "1.0",
    codedrill_sandbox_workers: "1.0",
    "codedrill_errors_total unauthenticated": "1.0",
  });
  expect(Number(samples.codedrill_sandbox_runs_total)).toBeGreaterThan(1);
  expect(Number(samples.process_resident_memory_bytes)).toBeGreaterThan(0);
});

test("while the sandbox warms up the server is healthy, and a grade waits for it", async () => {
  const server = await serveProcess();
  const [worker = Number.NaN] = server.workers();
  process.kill(worker, "SIGSTOP");
  const rpc = plainClient(server.port);
  const graded = unary(rpc, "Grade", { ...CLASSIC, actions: [DETECT, RISK, FIX] });
  try {
    expect(await health(server.port)).toBe("SERVING");
    expect((await fetch(`${server.url}/health`)).status).toBe(200);
    await unary(rpc, "Reset", { taskId: "audit/authentication" });
    expect(await Promise.race([graded, "waiting"])).toBe("waiting");
  } finally {
    process.kill(worker, "SIGCONT");
  }
  expect((await graded).rewards.slice(0, 3)).toEqual([0.3, 0.2, 0.5]);
});

test("a server whose sandbox cannot start says why and exits, and does not pass for healthy", async () => {
  for (const part of ["package.json", "dist/cli", "dist/src", "dist/gen", "dist/grammar"]) {
    cpSync(packagePath(part), scratch(`unbuilt/${part}`), { recursive: true });
  }
  for (const part of ["node_modules", "content"]) {
    symlinkSync(packagePath(part), scratch(`unbuilt/${part}`));
  }
  const server = await serveProcess({}, scratch("unbuilt/dist/cli/main.js"));
  expect(await server.status).toBe(1);
  expect(server.logs().find(({ level }) => level >= 50)).toMatchObject({
    msg: "the sandbox cannot start",
    err: { message: expect.stringContaining("dist/sandbox") },
  });
});

test("after SIGKILL no worker is left, whether it was idle or running an endless loop", async () => {
  const server = await serveProcess({ CODEDRILL_WORKERS: "2" });
  const rpc = plainClient(server.port);
  await server.logged("the sandbox is ready");
  const { episodeId } = await unary(rpc, "Reset", CLASSIC);
  for (const action of [DETECT, RISK]) await unary(rpc, "Step", { episodeId, action });
  const workers = server.workers();
  expect(running(workers)).toHaveLength(2);

  const action = { text: "```python\ndef add(a, b):\n    while True: pass\n```" };
  unary(rpc, "Step", { episodeId, action }).catch(() => {});
  // Calls on one connection are read in order, so by this reply a worker has the loop.
  await unary(rpc, "ListTasks", {});
  server.child.kill("SIGKILL");
  await eventually(() => expect(running(workers)).toEqual([]));
});

test("with TLS, calls need it and probes do not; an allowed origin may be written loosely", async () => {
  const flags = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout - -out -";
  const pem = execFileSync("openssl", flags.split(" "), { stdio: ["ignore", "pipe", "ignore"] });
  const file = scratch("server.pem", pem);
  const { url, port } = await serveProcess({
    CODEDRILL_TLS_CERT: file,
    CODEDRILL_TLS_KEY: file,
    CODEDRILL_ALLOW_ORIGIN: "https://a.example, HTTPS://Lab.Example:443/",
  });
  expect(url).toMatch(/^https:/);
  expect(await health(port)).toBe("SERVING");
  await expect(unary(plainClient(port), "ListTasks", {})).rejects.toThrow("needs TLS");

  const statusFrom = (origin: string) =>
    new Promise((resolve, reject) => {
      const request = { host: "127.0.0.1", servername: "localhost", port, path: "/metrics" };
      get({ ...request, ca: pem, headers: { origin } }, (reply) =>
        resolve(reply.resume().statusCode),
      ).on("error", reject);
    });
  expect(await statusFrom("https://lab.example")).toBe(200);
  expect(await statusFrom("https://other.example")).toBe(403);
});

function refusal(env: Record<string, string>): string {
  const { status, stdout, stderr } = spawnSync(process.execPath, [MAIN, "serve"], {
    env: { PORT: "0", ...env },
    encoding: "utf8",
    timeout: 240_000,
  });
  expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
  expect(stderr).not.toMatch(/^\s+at /m);
  return stderr;
}

test("a port in use is named, with the way out", async () => {
  const holder = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void holder.close());
  await once(holder, "listening");
  const { port } = holder.address() as AddressInfo;
  expect(refusal({ PORT: String(port), CODEDRILL_ENV: FAULTY })).toBe(
    `error: port ${port} is in use on 127.0.0.1; choose another with --port\n`,
  );
});

test.each([
  ["CODEDRILL_TOKEN", " \n", "--token is empty"],
  ["CODEDRILL_TOKEN", "pässword", "--token must be printable ASCII"],
  ["CODEDRILL_HOST", "", "--host is empty"],
  ["CODEDRILL_TLS_CERT", "server.pem", "both --tls-cert and --tls-key"],
  ["CODEDRILL_ALLOW_ORIGIN", "*", "one site"],
  ["CODEDRILL_PACK", "missing.pack", "missing.pack"],
  ["PORT", "tcp://127.0.0.1:7860", "from 0 to 65535"],
])("%s=%j is refused before anything is served", (name, value, message) => {
  expect(refusal({ [name]: value })).toContain(message);
});
