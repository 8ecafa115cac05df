import { pathToFileURL } from "node:url";
import { onTestFinished } from "vitest";
import { Client } from "../../src/client/client.js";
import { Catalog } from "../../src/core/catalog.js";
import type { Environment } from "../../src/core/environment.js";
import { packagePath } from "../../src/core/package-path.js";
import { adapt } from "../../src/environments/custom/adapt.js";
import { oracleAgent } from "../../src/eval/agent.js";
import { type Evaluation, evaluate } from "../../src/eval/evaluate.js";
import type { Trajectory } from "../../src/eval/trajectory.js";
import { startServer } from "../../src/server/server.js";

export const ADDING_FILE = packagePath("test/eval/fixtures/adding.mjs");
export const adding = adapt((await import(pathToFileURL(ADDING_FILE).href)).default) as Environment;

export function withTasks(change: Partial<Environment["tasks"][number]>): Environment {
  return { ...adding, tasks: adding.tasks.map((task) => ({ ...task, ...change })) };
}

/** Evaluates on a real server of `served`, and also gives the episodes that were played. */
export async function evaluateAdding(options: Partial<Evaluation>, served = adding) {
  const server = await startServer({ environments: [served], port: 0 });
  const client = new Client(server.url);
  onTestFinished(() => client.close().then(() => server.close()));
  const played: Trajectory[] = [];
  const summary = await evaluate({
    agent: oracleAgent,
    client,
    catalog: new Catalog([served]),
    taskIds: ["adding/two"],
    split: "test",
    episodes: 4,
    concurrency: 4,
    onEpisode: (trajectory) => played.push(trajectory),
    ...options,
  });
  return { summary, task: summary.tasks[0], played: played.sort((a, b) => a.seed - b.seed) };
}
