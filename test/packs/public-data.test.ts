import { expect, test } from "vitest";
import { publicData } from "../support/public-data.js";
import { sandbox } from "../support/sandbox.js";
import { sampleOf } from "../support/sweep.js";
import { importFunctions } from "./playing.js";

// python/tests/test_examples.py imports HumanEvalFix, and grades every row of it.
const DATA_SETS = [
  { format: "humaneval", name: "HumanEval.jsonl.gz", rows: 164 },
  { format: "mbpp", name: "sanitized-mbpp.json", rows: 427 },
] as const;

test.for(sampleOf(DATA_SETS, 1))(
  "at least 98% of $name imports",
  async ({ format, name, rows }, context) => {
    const { pack, dropped } = await importFunctions(sandbox, format, publicData(context, name));
    expect(pack.train.length + dropped.length).toBe(rows);
    expect(pack.train.length / rows, JSON.stringify(dropped, null, 1)).toBeGreaterThanOrEqual(0.98);
  },
);
