import { expect, test } from "vitest";
import { formatTrajectory } from "../../../src/eval/trajectory.js";
import { readRunFile } from "../../../web/runs/run-file.js";
import { played } from "./played.js";

const [one, two] = [played({ model: "é" }), played({ seed: 1 })];
const text = formatTrajectory(one) + formatTrajectory(two);
const read = (...parts: BlobPart[]) => readRunFile(new File(parts, "run.jsonl"));

test.each<[string, BlobPart[]]>([
  ["as it was written", [text]],
  ["with a BOM, CRLF and blank lines", [`\uFEFF${text.replaceAll("\n", "\r\n\r\n")}`]],
  ["with no last line break", [text.trimEnd()]],
  ["a byte at a time", [...Buffer.from(text)].map((byte) => Uint8Array.of(byte))],
])("a file gives a run for each model or agent, %s", async (_, parts) => {
  const runs = [
    { name: "é", episodes: [one] },
    { name: "llm", episodes: [two] },
  ];
  expect(await read(...parts)).toEqual({ name: "run.jsonl", runs });
});

test("a last line that was cut short is skipped with a warning", async () => {
  const { runs, warning } = await read(text.slice(0, -9));
  expect([runs.length, warning]).toEqual([1, "run.jsonl, line 2 is cut short, and was skipped"]);
});

test("an empty file, or one past the limit, is refused", async () => {
  await expect(read("\n")).rejects.toThrow("run.jsonl holds no trajectory");
  const huge = { name: "run.jsonl", size: 2 ** 28 + 1 } as File;
  await expect(readRunFile(huge)).rejects.toThrow("is 268435457; the limit is 268435456");
});
