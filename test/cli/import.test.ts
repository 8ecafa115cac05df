import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { packagePath } from "../../src/core/package-path.js";
import { codedrill } from "../support/cli.js";
import { scratchFiles } from "../support/scratch.js";

const file = scratchFiles();
const FUNCTIONS = readFileSync(packagePath("test/packs/fixtures/functions.jsonl"), "utf8");
const ADVISORIES = packagePath("test/packs/fixtures/advisories.jsonl");

function importInto(out: string, input: string, format: string, ...more: string[]) {
  return codedrill("import", input, "--format", format, "--name", "mine", "--out", out, ...more);
}

test("imported packs are played by eval, and replay verifies the run", async () => {
  const broken = { id: "a\nb", description: "?", entry_point: "f", code: "(", calls: ["f()"] };
  const rows = file("rows.jsonl.gz", gzipSync(FUNCTIONS + JSON.stringify(broken)));
  const [functions, advisories] = [file("functions.pack"), file("advisories.pack")];
  const { stdout, stderr } = await importInto(functions, rows, "functions");
  expect(stdout.split("\n")).toEqual([
    expect.stringContaining('dropped "a\\nb": loading its code raises SyntaxError'),
    `Imported 3 of 4 rows into ${functions}.`,
    expect.stringContaining("Nothing is held out"),
    expect.stringContaining("The best constant issue answer"),
    expect.stringContaining("The best constant risk answer"),
    "",
  ]);
  expect(stderr).toContain("running rows: 4/4");
  expect(
    (await importInto(advisories, ADVISORIES, "osv", "--test-fraction", "0.4")).stdout,
  ).toContain("2 are for training, and 1 are held out.");

  const [packs, out] = [["--pack", functions, "--pack", advisories], file("run.jsonl")];
  const tasks = "review/mine,review/mine/fix,refactor/mine,audit/mine";
  const run = await codedrill("eval", "--agent", "oracle", "--task", tasks, "--out", out, ...packs);
  expect(run.stdout.match(/^\S+ +\d+ +[\d.]+/gm)?.map((row) => row.split(/ +/))).toEqual([
    ["review/mine", "3", "1.000"],
    ["review/mine/fix", "3", "1.000"],
    ["refactor/mine", "3", "1.000"],
    ["audit/mine", "1", "0.990"],
  ]);
  expect(run.stdout.match(/holds nothing out/g)).toHaveLength(3);
  expect((await codedrill("replay", out, ...packs)).stdout).toBe("10 of 10 trajectories match.\n");
});

test.each([
  ["a bad row", `${FUNCTIONS}{"id": 4}`, [], /line 4, field "description": missing/],
  ["an empty file", "", [], /the input holds no row/],
  ["a built-in name", FUNCTIONS, ["--name", "fix"], /belongs to the built-in task review\/fix/],
  ["a folder as --out", FUNCTIONS, ["--out", dirname(file("any"))], /is not a file/],
  ["the input as --out", FUNCTIONS, ["--out", file("input")], /would overwrite the input/],
])("%s is refused before any row runs, and no file changes", async (_, text, more, message) => {
  const [input, out] = [file("input", text), file("kept.pack", "kept")];
  const { status, stderr } = await importInto(out, input, "functions", ...more);
  expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
  expect(stderr).toMatch(/^error: .*\n$/);
  expect([input, out].map((path) => readFileSync(path, "utf8"))).toEqual([text, "kept"]);
});
