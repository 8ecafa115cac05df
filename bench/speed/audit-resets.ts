/** Prints each run's uncached audit resets a CPU second, by task. Usage: audit-resets.ts RUNS */
import { Split } from "../../gen/codedrill/v1/environment_pb.js";
import { Catalog } from "../../src/core/catalog.js";
import type { Environment } from "../../src/core/environment.js";
import { auditEnvironment } from "../../src/environments/audit/environment.js";

const RESETS = 3000;

const catalog = new Catalog([auditEnvironment() as Environment]);
let nextSeed = 0;

async function resetsPerCpuSecond(taskId: string): Promise<number> {
  const before = process.cpuUsage();
  for (let count = 0; count < RESETS; count++) {
    (await catalog.start({ taskId, split: Split.TRAIN, seed: nextSeed++ })).observe(true);
  }
  // CPU time of all threads, so the garbage collector's work on other cores counts too.
  const { user, system } = process.cpuUsage(before);
  return RESETS / ((user + system) / 1e6);
}

const rates: Record<string, number[]> = {};
for (const { id } of catalog.tasks) {
  const runs = [];
  for (let run = 0; run <= Number(process.argv[2]); run++) runs.push(await resetsPerCpuSecond(id));
  // The first run warms the compiler.
  rates[id] = runs.slice(1);
}
console.log(JSON.stringify(rates));
