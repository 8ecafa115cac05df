import { setMaxListeners } from "node:events";
import pMap from "p-map";
import type { Task } from "../../gen/codedrill/v1/environment_pb.js";
import { Code, CodedrillError, quote, suggest } from "../core/errors.js";
import { mean } from "./estimate.js";
import { type Players, playEpisode } from "./play.js";
import { taskMismatch } from "./replay.js";
import { type Summary, summariseTask, type Tally, tally } from "./summary.js";
import type { Trajectory } from "./trajectory.js";
import { appendTrajectory, resumeFile } from "./trajectory-file.js";

/** For a task whose problems never run out. A pack's default is each of its rows. */
export const DEFAULT_EPISODES = 20;

export interface Evaluation extends Players {
  /** Empty for every task that the agent can play. */
  readonly taskIds: readonly string[];
  readonly split: Trajectory["split"];
  /** For each task. They are seeds 0, 1, 2 and so on. */
  readonly episodes?: number | undefined;
  readonly concurrency: number;
  /** A file of trajectories to resume from and append to. */
  readonly out?: string | undefined;
  readonly onEpisode?: (played: Trajectory, done: number, total: number) => void;
}

/** One task's episodes, by seed. A gap is yet to be played. */
interface Sheet {
  readonly task: Task;
  readonly tallies: (Tally | undefined)[];
}

export async function evaluate(run: Evaluation): Promise<Summary> {
  const { agent, split, out } = run;
  const { tasks, notes } = await chooseTasks(run);
  const sheets: Sheet[] = tasks.map((task) => {
    const length = run.episodes ?? rowsOf(task, split) ?? DEFAULT_EPISODES;
    return { task, tallies: Array.from({ length }) };
  });
  if (out !== undefined) await resume(run, out, sheets);

  const total = sheets.reduce((sum, { tallies }) => sum + tallies.length, 0);
  const gaps = sheets.flatMap((sheet) =>
    sheet.tallies.flatMap((played, seed) => (played ? [] : [{ ...sheet, seed }])),
  );
  let done = total - gaps.length;
  if (done > 0) notes.push(`${done} of ${total} episodes were resumed from ${out}.`);

  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  const fill = async ({ task, tallies, seed }: (typeof gaps)[number]) => {
    const played = await playEpisode(run, { task, split, seed }, stop.signal);
    if (out !== undefined) appendTrajectory(out, played);
    tallies[seed] = tally(played);
    done++;
    run.onEpisode?.(played, done, total);
  };
  await pMap(gaps, fill, { concurrency: run.concurrency }).finally(() => stop.abort());

  const summaries = sheets.map(({ task, tallies }) => summariseTask(task, tallies as Tally[]));
  return {
    agent: agent.name,
    model: agent.model,
    split,
    tasks: summaries,
    final_score: mean(summaries.map(({ score }) => score.mean)),
    notes: [...sheets.flatMap((sheet) => caveats(sheet, run)), ...notes],
  };
}

async function chooseTasks({ agent, client, catalog, taskIds }: Evaluation) {
  const served = await client.listTasks();
  const obstacle = (task: Task) => (agent.needsShadow ? taskMismatch(catalog, task) : undefined);
  const named = [...new Set(taskIds)].map((id) => {
    const task = served.find((candidate) => candidate.id === id);
    if (task) return task;
    const ids = served.map((candidate) => candidate.id);
    throw new CodedrillError(Code.NotFound, `unknown task ${quote(id)}; ${suggest(id, ids)}`);
  });
  const wanted = named.length > 0 ? named : served;
  const tasks = wanted.filter((task) => !obstacle(task));
  const obstacles = wanted.flatMap((task) => obstacle(task) ?? []);
  if (tasks.length < Math.max(named.length, 1)) {
    const message = `the ${agent.name} agent needs the server's tasks loaded locally too, but ${obstacles[0]}`;
    throw new CodedrillError(Code.FailedPrecondition, message);
  }
  return { tasks, notes: obstacles.map((reason) => `Skipped: ${reason}.`) };
}

/** An episode that an API error hit is played again, since the outage may be over. */
async function resume({ agent, split }: Evaluation, path: string, sheets: readonly Sheet[]) {
  for await (const stored of resumeFile(path)) {
    const sheet = sheets.find(
      ({ task }) =>
        task.id === stored.task_id &&
        task.revision === stored.revision &&
        task.packDigest === stored.pack_digest,
    );
    const ours =
      stored.agent === agent.name && stored.model === agent.model && stored.split === split;
    const counts = tally(stored);
    if (sheet && ours && stored.seed < sheet.tallies.length && counts.apiErrors === 0) {
      sheet.tallies[stored.seed] = counts;
    }
  }
}

function rowsOf({ size, testSize }: Task, split: Trajectory["split"]): number | undefined {
  return split === "test" && testSize ? testSize : size;
}

function caveats({ task, tallies }: Sheet, { catalog, split }: Evaluation): string[] {
  const rows = rowsOf(task, split) ?? Infinity;
  return [
    task.testSize === 0 && "its pack holds nothing out, so these are the rows used in training",
    tallies.length > rows &&
      `it has ${rows} rows, so episodes share rows and the interval is too narrow`,
    taskMismatch(catalog, task) && "it is not loaded here, so unparsable replies were not counted",
  ].flatMap((caveat) => (caveat ? [`${task.id}: ${caveat}.`] : []));
}
