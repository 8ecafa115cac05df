import { Split } from "../../../gen/codedrill/v1/environment_pb.js";
import type { Catalog } from "../../../src/core/catalog.js";
import type { FunctionPack, FunctionRow } from "../../../src/environments/pack.js";

export const PASSING: FunctionRow = {
  id: "passing",
  description: "The upper-cased names of those who reach the mark, and whether anyone is perfect.",
  entryPoint: "passing",
  code: `def passing(students, mark):
    if mark < 0:
        raise ValueError("the mark is negative")
    names = [name.upper() for name, score in students if name and score >= mark]
    perfect = any(score == 100 for name, score in students)
    return sorted(names), perfect
`,
  calls: [
    'passing([("ann", 70), ("bo", 49)], 50)',
    'passing([("zed", 100), ("cy", 55), ("", 90)], 55)',
    "passing([], 40)",
    'passing([("di", 35)], -3)',
    'passing([("eve", 0), ("flo", 99)], 0)',
    'passing([("gus", 100)], 101)',
  ],
};

export function packOf(name: string, train: FunctionRow[], test: FunctionRow[] = []): FunctionPack {
  return { kind: "functions", name, digest: `digest of ${name}`, train, test };
}

export async function fromSource(
  catalog: Catalog,
  code: string,
  calls: readonly string[] = [],
  taskId = "refactor/full_refactor",
) {
  return catalog.start({ taskId, split: Split.TRAIN, seed: 0, source: { code, calls } });
}
