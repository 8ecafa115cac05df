/** Whether bad clients leak a server's memory or hurt good ones. Usage: soak.ts [MINUTES] */
import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { DEFAULT_PING_SECONDS } from "../src/server/listener.js";
import { NUISANCES } from "./resilience/nuisances.js";
import { pythonPlayer, typeScriptPlayer } from "./resilience/players.js";
import { Replica } from "./resilience/replica.js";
import { printScorecards, Scorecard, type Trial, undisturbed } from "./resilience/scorecard.js";
import { writeScripts } from "./resilience/scripts.js";
import { socketPlayer } from "./resilience/socket-player.js";

const MINUTES = Number(process.argv[2] ?? 10);
const SCRIPTS = 300;
const LANES_PER_PLAYER = 2;
const BETWEEN_EPISODES_MS = 500;
const BETWEEN_VISITS_MS = 10_000;
const SAMPLE_MS = 2000;
/** The last quarter's median memory may be this much of the second's. The first is warm-up. */
const MAX_GROWTH = 1.1;

const script = await writeScripts(2);
const trials = await undisturbed(Array.from({ length: SCRIPTS }, (_, n) => script(n)));
let played = 0;
const nextTrial = () => trials[played++ % SCRIPTS] as Trial;
const server = await Replica.start("--idle-seconds", "30");
const cards = [typeScriptPlayer(), pythonPlayer(), socketPlayer()].map((p) => new Scorecard(p));
const visits = Object.fromEntries(Object.keys(NUISANCES).map((name) => [name, 0]));
const memory: Record<string, number[]> = { server: [], worker: [] };
let longestLag = 0;
const end = performance.now() + MINUTES * 60_000;

async function repeat(pauseMs: number, work: () => unknown): Promise<void> {
  while (performance.now() < end) {
    await work();
    await sleep(pauseMs);
  }
}

function residentMiB(pid: number | undefined): number {
  return Number(execFileSync("ps", ["-o", "rss=", "-p", `${pid}`], { encoding: "utf8" })) / 1024;
}

function quarterMedians(samples: readonly number[]): number[] {
  return [0, 1, 2, 3].map((quarter) => {
    const part = samples.slice(
      (quarter * samples.length) / 4,
      ((quarter + 1) * samples.length) / 4,
    );
    return Math.round(part.sort((a, b) => a - b)[part.length >> 1] ?? Number.NaN);
  });
}

/** A silent peer is dropped at the second ping that it ignores. */
async function episodesLeft(): Promise<number> {
  const deadline = performance.now() + 2.5 * DEFAULT_PING_SECONDS * 1000;
  for (;;) {
    const left = await server.metric("codedrill_episodes");
    if (left === 0 || performance.now() > deadline) return left;
    await sleep(SAMPLE_MS);
  }
}

try {
  for (const { player } of cards) player.list([server.port]);
  await Promise.all([
    ...cards.flatMap((card) => [
      // One episode of each player thinks for the whole run.
      card.play(nextTrial(), () => sleep(MINUTES * 60_000)),
      ...Array.from({ length: LANES_PER_PLAYER }, () =>
        repeat(BETWEEN_EPISODES_MS, () => card.play(nextTrial())),
      ),
    ]),
    ...Object.entries(NUISANCES).map(([name, visit]) =>
      repeat(BETWEEN_VISITS_MS, async () => {
        await visit(server.port, script(SCRIPTS + played++));
        visits[name] = (visits[name] ?? 0) + 1;
      }),
    ),
    repeat(SAMPLE_MS, async () => {
      longestLag = Math.max(longestLag, await server.metric("nodejs_eventloop_lag_max_seconds"));
      memory.server?.push(residentMiB(server.pid));
      memory.worker?.push(residentMiB(server.workerPids()[0]));
    }),
  ]);
  const left = await episodesLeft();

  console.table(visits);
  printScorecards(cards);
  console.log(`the server's longest pause: ${longestLag.toFixed(1)} s`);
  const faults = left > 0 ? [`${left} episodes were never freed`] : [];
  for (const [name, samples] of Object.entries(memory)) {
    const medians = quarterMedians(samples);
    const peak = Math.round(Math.max(...samples));
    console.log(`${name}: median resident MiB by quarter ${medians.join(", ")}; peak ${peak}`);
    const [, second = 0, , last = 0] = medians;
    if (!(last <= second * MAX_GROWTH)) faults.push(`the ${name}'s memory grew`);
  }
  // A replay would be a dropped stream that the client had hidden.
  for (const { player, counts } of cards) {
    if (counts.lost + counts.different + counts.replayed > 0)
      faults.push(`${player.name} was hurt`);
  }
  console.log(faults.length > 0 ? `FAILED: ${faults.join("; ")}` : "passed");
  process.exitCode = faults.length > 0 ? 1 : 0;
} finally {
  await Promise.all([server.stop("SIGKILL"), ...cards.map(({ player }) => player.close())]);
}
