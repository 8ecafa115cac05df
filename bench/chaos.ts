/** Whether any episode is lost or changed as replicas and workers die. Usage: chaos.ts [SEED] */
import { progress } from "../src/cli/progress.js";
import { runChaos } from "./resilience/chaos-run.js";
import { printScorecards } from "./resilience/scorecard.js";

const EPISODES = 10_000;

const plan = {
  episodes: EPISODES,
  seedsPerTask: 8,
  seed: Number(process.argv[2] ?? 0),
  replicaKills: [1, 1, 1, 1, 1, 2, 3],
  workerKills: [1, 1, 2, 2, 3, 5],
};
const { cards, mishaps } = await runChaos(plan, progress("rounds"));
console.log(mishaps);
printScorecards(cards);
const passed = cards.every(({ counts }) => counts.equal === EPISODES && counts.replayed > 0);
console.log(passed ? "passed: every episode equals the undisturbed run's" : "FAILED");
process.exitCode = passed ? 0 : 1;
