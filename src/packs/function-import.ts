import pMap from "p-map";
import { Split } from "../../gen/codedrill/v1/environment_pb.js";
import { Catalog } from "../core/catalog.js";
import type { Provenance } from "../core/environment.js";
import { Code, CodedrillError, quote } from "../core/errors.js";
import type { FunctionPack, FunctionRow } from "../environments/pack.js";
import { builtInEnvironments } from "../environments/registry.js";
import { labelsOfDifference } from "../environments/review/diagnose.js";
import type { RowSchema } from "./function-rows.js";
import { tryRow } from "./function-trial.js";
import { type Dropped, holdOut, type Importer, type ImportRequest } from "./importer.js";
import { parseRow, readRows } from "./rows.js";

/** Enough to keep every sandbox worker busy, and far too few to fill its queue. */
const ROWS_AT_ONCE = 32;

export function functionImporter(schema: RowSchema): Importer {
  return async (request) => {
    const { files, name, testFraction, sandbox, progress } = request;
    const drafts = await readDrafts(files, schema);
    const tried = await sift(drafts, progress("running rows"), async (draft) =>
      withIssues(await tryRow(sandbox, draft)),
    );
    const dropped = [...tried.dropped];
    // A problem depends on its row's position, so a drop means posing the rest again.
    for (let rows = tried.kept; ; ) {
      const pack = { kind: "functions", name, ...holdOut(rows, testFraction, sourceOf) } as const;
      if (pack.train.length === 0) return { pack, dropped, notes: [] };
      const posed = await poseProblems({ ...pack, digest: "" }, request);
      if (posed.dropped.length === 0) return { pack, dropped, notes: bestConstants(posed.kept) };
      dropped.push(...posed.dropped);
      const gone = new Set(posed.dropped.map(({ id }) => id));
      rows = rows.filter(({ id }) => !gone.has(id));
    }
  };
}

async function readDrafts(files: readonly string[], schema: RowSchema): Promise<FunctionRow[]> {
  const drafts: FunctionRow[] = [];
  const places = new Map<string, string>();
  for (const file of files) {
    for (const row of await readRows(file)) {
      const draft = parseRow(row, schema);
      const earlier = places.get(draft.id);
      if (earlier) {
        const message = `${row.place}: the id ${quote(draft.id)} is already used at ${earlier}`;
        throw new CodedrillError(Code.InvalidArgument, message);
      }
      places.set(draft.id, row.place);
      drafts.push(draft);
    }
  }
  return drafts;
}

/** The code, not the id: rows that put different bugs in one function belong to one split. */
function sourceOf({ code }: FunctionRow): string {
  return code.replace(/\s+/g, "");
}

/** The row's own label is right, and so is any that fairly describes the difference. */
function withIssues(row: FunctionRow): FunctionRow {
  if (row.buggyCode === undefined) return row;
  const issues = new Set([...(row.issues ?? []), ...labelsOfDifference(row.code, row.buggyCode)]);
  return { ...row, issues: [...issues] };
}

/** Starts each row's episode as a server would, which fails for a row with no usable bug. */
function poseProblems(pack: FunctionPack, { sandbox, progress }: ImportRequest) {
  const catalog = new Catalog(builtInEnvironments(sandbox, [pack]));
  const taskId = `review/${pack.name}`;
  const problems = [
    ...pack.train.map(({ id }, seed) => ({ id, seed, split: Split.TRAIN as const })),
    ...pack.test.map(({ id }, seed) => ({ id, seed, split: Split.TEST as const })),
  ];
  return sift(problems, progress("posing problems"), async ({ seed, split }) => {
    const { problem, state } = await catalog.start({ taskId, split, seed });
    return problem.environment.provenance(state);
  });
}

/** A row's own fault drops it. The sandbox's failure is no fault of the row, and ends the import. */
async function sift<Row extends { readonly id: string }, Kept>(
  rows: readonly Row[],
  report: (done: number, total: number) => void,
  attempt: (row: Row) => Promise<Kept>,
): Promise<{ kept: Kept[]; dropped: Dropped[] }> {
  let done = 0;
  const judge = async (row: Row) => {
    try {
      return { kept: [await attempt(row)], dropped: [] };
    } catch (error) {
      const rowsFault =
        error instanceof CodedrillError &&
        (error.code === Code.InvalidArgument || error.code === Code.FailedPrecondition);
      if (!rowsFault) throw error;
      return { kept: [], dropped: [{ id: row.id, reason: error.message }] };
    } finally {
      report(++done, rows.length);
    }
  };
  const results = await pMap(rows, judge, { concurrency: ROWS_AT_ONCE });
  return {
    kept: results.flatMap(({ kept }) => kept),
    dropped: results.flatMap(({ dropped }) => dropped),
  };
}

/** For each closed question, how often its commonest right answer is right. */
function bestConstants(problems: readonly Provenance[]): string[] {
  return Object.keys(problems[0]?.labels ?? {}).map((question) => {
    const counts = new Map<string, number>();
    for (const answer of problems.flatMap(({ labels }) => labels[question] ?? [])) {
      counts.set(answer, (counts.get(answer) ?? 0) + 1);
    }
    const [answer, count] = [...counts].reduce((best, next) => (next[1] > best[1] ? next : best));
    const share = Math.round((100 * count) / problems.length);
    return `The best constant ${question} answer, "${answer}", is right on ${share}% of rows.`;
  });
}
