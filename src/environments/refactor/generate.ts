import { setImmediate } from "node:timers/promises";
import { Split } from "../../../gen/codedrill/v1/environment_pb.js";
import type { ProblemKey } from "../../core/environment.js";
import { Code, CodedrillError } from "../../core/errors.js";
import type { Random } from "../../core/random.js";
import type { Sandbox } from "../../python/program.js";
import type { SourceFunction } from "../../python/source-function.js";
import { composeFunction } from "../corpus/compose.js";
import { writtenFunctions } from "../corpus/corpus.js";
import { judge, recordBehaviour } from "./behaviour.js";
import { plantSmells } from "./planting/plant.js";
import { defineProblem, normalizeCode } from "./problem.js";
import { excess, SMELLS, type Smell, sum } from "./smells/kinds.js";
import { definedNames, survey } from "./smells/survey.js";
import type { Version } from "./state.js";
import type { RefactorTask } from "./tasks.js";
import { applyTransform, refactorFully } from "./transforms/apply.js";
import type { Workshop } from "./workshop.js";

/**
 * Functions tried for one seed, and plantings tried on each. Most draws from the corpus fail on the
 * hard task, so its limit is far out. A pack's seed names a row, which gets more chances.
 */
const ATTEMPTS = {
  corpus: { functions: 1024, plantings: 3 },
  pack: { functions: 64, plantings: 12 },
};
const WRITTEN_SHARE = 0.4;
/** The share of plans that leave a step of the budget to spare. */
const SPARE_STEP_SHARE = 0.15;
const MIN_SMELLS = 2;
/** On the hard task, the right transforms in the opposite order leave this share of the smells. */
const MIN_SHIELDED_SHARE = 0.25;

type Source = SourceFunction & { readonly sources: readonly string[] };

/**
 * Plants smells in a tidy function. The result is served only if it behaves as the function does,
 * and transforms within the budget are seen to remove every smell.
 */
export async function generateProblem(
  workshop: Workshop,
  task: RefactorTask,
  key: ProblemKey,
  random: Random,
): Promise<Version> {
  const { functions, plantings } = ATTEMPTS[task.pack ? "pack" : "corpus"];
  for (let tried = 0; tried < functions; tried++) {
    const source = drawSource(task, key, tried, random);
    const version = source && (await spoil(workshop, task, source, plantings, random));
    if (version) return version;
    // A long run of failures must not hold up other episodes.
    await setImmediate();
  }
  const message = `task "${task.spec.id}" made no problem from the ${functions} functions at seed ${key.seed}; it needs functions whose calls give at least two different results`;
  throw new CodedrillError(Code.FailedPrecondition, message);
}

function drawSource(
  { pack, kinds }: RefactorTask,
  { split, seed }: ProblemKey,
  tried: number,
  random: Random,
): Source | undefined {
  if (pack) {
    const rows = split === Split.TEST ? pack.test : pack.train;
    const row = rows[(seed + tried) % rows.length];
    return row && { ...row, code: normalizeCode(row.code), sources: [row.id] };
  }
  if (random.chance(WRITTEN_SHARE)) return random.pick(writtenFunctions(split));
  return composeFunction(random, split, random.pick(["medium", kinds[1] ? "hard" : "easy"]));
}

async function spoil(
  workshop: Workshop,
  task: RefactorTask,
  source: Source,
  plantings: number,
  random: Random,
): Promise<Version | undefined> {
  const { calls, sources } = source;
  const tidy = refactorFully(source.code);
  const kept = definedNames(tidy, calls, (name) => name === source.entryPoint);
  const native = definedNames(tidy, [], () => true);
  const allowed = survey(tidy, { kept, native, markers: [] }).smells;
  const description = `${task.spec.description}\n\nWhat it does: ${source.description}`;

  for (let planted = 0; planted < plantings; planted++) {
    const plan = drawPlan(task, random);
    const kinds = plan.map(({ name }) => name);
    const { code, markers, layered } = plantSmells(tidy, kinds.toReversed(), random);
    const smellsOf = (text: string) =>
      excess(survey(text, { kept, native, markers }).smells, allowed);
    // A pack's row may be a single line, with no room for layers or for some kinds of smell.
    const strict = !task.pack;
    const ordered = strict && plan.length > 1;
    if (ordered && !layered) continue;
    const smells = smellsOf(code);
    const asPlanned = SMELLS.every((smell, kind) => plan.includes(smell) === Boolean(smells[kind]));
    if (sum(smells) < MIN_SMELLS || (strict && !asPlanned)) continue;
    const end = follow(code, plan);
    if (sum(smellsOf(end)) > 0) continue;
    const shielded = () => sum(smellsOf(follow(code, plan.toReversed()))) / sum(smells);
    if (ordered && shielded() < MIN_SHIELDED_SHARE) continue;

    const behaviour = await behaviourOf(workshop.sandbox, source);
    if (!behaviour) return undefined;
    const parts = { description, code, markers, kept, native, allowed, tidy, behaviour, sources };
    const problem = defineProblem(parts);
    const start = workshop.draft(problem, code);
    const [first, last] = await Promise.all([
      workshop.trial(start),
      workshop.trial(workshop.draft(problem, end)),
    ]);
    if (!first.fault && !last.fault) return { draft: start, work: first.work };
  }
  return undefined;
}

/** The order in which smells are meant to come off. Those planted last cover the others. */
function drawPlan({ kinds, spec }: RefactorTask, random: Random): Smell[] {
  const smells = SMELLS.filter(({ name }) => kinds.includes(name));
  return random.sample(smells, spec.maxSteps - Number(random.chance(SPARE_STEP_SHARE)));
}

function follow(code: string, plan: readonly Smell[]): string {
  return plan.reduce((text, { transform }) => applyTransform(text, transform), code);
}

/** Nothing if the function's cases cannot tell a good rewrite from a bad one. */
async function behaviourOf(sandbox: Sandbox, { code, calls }: Source) {
  const run = await sandbox.run({ code, calls });
  const behaviour = recordBehaviour(code, calls, run);
  // If every case ends alike, a function that ignores its arguments would pass.
  const varied = new Set(run.outcomes.map((outcome) => JSON.stringify(outcome))).size > 1;
  return varied && !judge(behaviour, run).fault ? behaviour : undefined;
}
