import { spawnSync } from "node:child_process";
import { chmodSync, readFileSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../../src/core/package-path.js";
import { scratchFiles } from "../support/scratch.js";

const scratch = scratchFiles();

const MESSY = "def size(text):\n    n = len(text)  # é\n    return n\n    print(n)\n";
const TIDY = "def size(text):\n    length = len(text)  # é\n    return length\n";

function refactor(name: string, content: string | Buffer, ...flags: string[]) {
  const file = scratch(name, content);
  chmodSync(file, 0o755);
  const { mode } = statSync(file);
  const args = [packagePath("dist/cli/main.js"), "refactor", file, ...flags];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    encoding: "utf8",
    maxBuffer: 2 ** 22,
  });
  expect(statSync(file).mode).toBe(mode);
  return { status, stdout, stderr, saved: readFileSync(file, "utf8") };
}

test("a file larger than a submission may be is printed refactored, and not touched", () => {
  const padding = `# ${"-".repeat(97)}\n`.repeat(3000);
  const result = refactor("print.py", MESSY + padding);
  expect(result).toMatchObject({ status: 0, stdout: TIDY + padding, saved: MESSY + padding });
});

test("--write keeps the encoding mark, the line ends and the mode", () => {
  const windows = (code: string) => `\uFEFF${code.replaceAll("\n", "\r\n")}`;
  const result = refactor("write.py", windows(MESSY), "--write");
  expect(result).toMatchObject({ status: 0, stdout: "", saved: windows(TIDY) });
});

test("lines that end in CR alone stay so", () => {
  const { stdout } = refactor("cr.py", MESSY.replaceAll("\n", "\r"));
  expect(stdout).toBe(TIDY.replaceAll("\n", "\r"));
});

test("--diff prints a patch, and a removed private function is pointed out", () => {
  const code = "def _one():\n    return 1\ndef two():\n    return _one() + 1\n";
  const { stdout, stderr, saved } = refactor("diff.py", code, "--diff");
  expect(stdout).toMatch(/^--- .*-def _one\(\):.*\+ {4}return 1 \+ 1\n$/s);
  expect(stderr).toContain("_one is inlined and removed");
  expect(saved).toBe(code);
});

test.each([
  ["invalid Python", `${MESSY}  oops\n`, /line 5: IndentationError/],
  ["a file that is not UTF-8", Buffer.from(MESSY, "latin1"), /is not UTF-8/],
  ["a file past the size limit", "#".repeat(2 ** 20 + 1), /the limit is 1048576/],
])("%s gets an error, and is untouched", (_, content, message) => {
  const result = refactor("bad.py", content, "--write");
  expect(result).toMatchObject({ status: 1, saved: content.toString() });
  expect(result.stderr).toMatch(message);
});
