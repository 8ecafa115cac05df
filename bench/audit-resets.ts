/** Uncached audit resets a second on one core: every seed is new, so each is generated afresh. */
import { Split } from "../gen/codedrill/v1/environment_pb.js";
import { Catalog } from "../src/core/catalog.js";
import { auditEnvironment } from "../src/environments/audit/environment.js";

const TARGET_PER_SECOND = 2000;
const WARM_UP = 3000;
const RESETS = 10_000;

const catalog = new Catalog([auditEnvironment()]);

async function reset(taskId: string, firstSeed: number, count: number): Promise<void> {
  for (let seed = firstSeed; seed < firstSeed + count; seed++) {
    (await catalog.start({ taskId, split: Split.TRAIN, seed })).observe(true);
  }
}

for (const { id } of catalog.tasks) {
  await reset(id, 0, WARM_UP);
  const before = process.cpuUsage();
  await reset(id, WARM_UP, RESETS);
  // CPU time of all threads, so the garbage collector's work on other cores counts too.
  const { user, system } = process.cpuUsage(before);
  const rate = Math.round(RESETS / ((user + system) / 1e6));
  const verdict = rate >= TARGET_PER_SECOND ? "meets" : "misses";
  console.log(
    `${id}: ${rate} resets per CPU second; ${verdict} the target of ${TARGET_PER_SECOND}`,
  );
}
