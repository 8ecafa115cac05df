import type { TaskSpec } from "../../core/environment.js";
import type { FunctionPack } from "../pack.js";
import { SMELLS, type SmellName } from "./smells/kinds.js";

const REVISION = 1;
const EVERY_KIND = SMELLS.map(({ name }) => name);

export interface RefactorTask {
  readonly spec: TaskSpec;
  /** The kinds of smell that it asks to remove. */
  readonly kinds: readonly SmellName[];
  readonly pack?: FunctionPack;
}

/** One step fewer than there are transforms, so that trying each in turn cannot work. */
const FULL_BUDGET = SMELLS.length - 1;

export function refactorTasks(packs: readonly FunctionPack[]): RefactorTask[] {
  const spec = (
    name: string,
    difficulty: TaskSpec["difficulty"],
    maxSteps: number,
    description: string,
  ) => ({ id: `refactor/${name}`, difficulty, maxSteps, description, revision: REVISION });
  return [
    {
      spec: spec("rename_variables", "easy", 3, "Give generic variables descriptive names."),
      kinds: ["generic_names"],
    },
    {
      spec: spec("remove_dead_code", "medium", 3, "Remove code that never runs or has no effect."),
      kinds: ["dead_code"],
    },
    {
      spec: spec(
        "full_refactor",
        "hard",
        FULL_BUDGET,
        "Remove several kinds of smell, some of which hide others, on a tight budget.",
      ),
      kinds: EVERY_KIND,
    },
    ...packs.map((pack) => ({
      spec: {
        ...spec(pack.name, "mixed", FULL_BUDGET, `Remove smells from functions of ${pack.name}.`),
        size: pack.train.length,
        testSize: pack.test.length,
        packDigest: pack.digest,
      },
      kinds: EVERY_KIND,
      pack,
    })),
  ];
}
