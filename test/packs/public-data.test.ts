import { expect, test } from "vitest";
import { publicData } from "../support/public-data.js";
import { testSandbox } from "../support/sandbox.js";
import { sampleOf } from "../support/sweep.js";
import { importFunctions } from "./playing.js";

const sandbox = testSandbox(2);

test("all of HumanEvalFix imports; each solution earns +0.5 and each bug -0.3", async (context) => {
  const path = publicData(context, "humanevalpack-python.jsonl");
  const { pack, dropped, rewardOf } = await importFunctions(sandbox, "humanevalpack", path);
  expect(dropped).toEqual([]);
  expect(pack.train).toHaveLength(164);
  const rewards = await Promise.all(
    pack.train.map(async ({ id, code, buggyCode }, seed) => [
      id,
      await rewardOf(seed, code),
      await rewardOf(seed, buggyCode),
    ]),
  );
  expect(rewards).toEqual(pack.train.map(({ id }) => [id, 0.5, -0.3]));
});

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
