/**
 * What a fresh refactoring problem costs the server's thread, and how long it keeps other events
 * waiting. The sandbox's own processes are not counted.
 */
import { Split } from "../gen/codedrill/v1/environment_pb.js";
import { Catalog } from "../src/core/catalog.js";
import type { Environment } from "../src/core/environment.js";
import { refactorEnvironment } from "../src/environments/refactor/environment.js";
import { SandboxPool } from "../src/python/sandbox/pool.js";

const WARM_UP = 64;
const RESETS = 256;
const AT_ONCE = 32;

const sandbox = new SandboxPool({ workers: 1 });
const catalog = new Catalog([refactorEnvironment(sandbox) as Environment]);

function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

async function reset(taskId: string, firstSeed: number, count: number): Promise<void> {
  for (let first = firstSeed; first < firstSeed + count; first += AT_ONCE) {
    const batch = Array.from({ length: AT_ONCE }, async (_, index) =>
      (await catalog.start({ taskId, split: Split.TRAIN, seed: first + index })).observe(true),
    );
    await Promise.all(batch);
  }
}

for (const { id } of catalog.tasks) {
  await reset(id, 0, WARM_UP);
  // The CPU time between two ticks of a timer, so that other processes on the machine add nothing.
  const waits: number[] = [];
  const start = cpuMs();
  let last = start;
  const timer = setInterval(() => {
    waits.push(cpuMs() - last);
    last = cpuMs();
  }, 1);
  await reset(id, WARM_UP, RESETS);
  clearInterval(timer);
  waits.sort((a, b) => a - b);
  const wait = (share: number) => waits[Math.floor(share * (waits.length - 1))]?.toFixed(1);
  const each = ((cpuMs() - start) / RESETS).toFixed(1);
  console.log(
    `${id}: ${each} CPU ms a reset; a timer waits ${wait(0.5)} ms (median), ${wait(0.99)} (99%), ${wait(1)} (most)`,
  );
}
await sandbox.close();
