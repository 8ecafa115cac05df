import { truncateSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { readRows } from "../../src/packs/rows.js";
import { scratchFiles } from "../support/scratch.js";

const file = scratchFiles();
const ROWS = [{ id: "é\u2028" }, { id: 2 }];
const LINES = ROWS.map((row) => JSON.stringify(row));

test.each([
  ["plain.jsonl", LINES.join("\n")],
  ["windows.jsonl", `\uFEFF${LINES.join("\r\n")}\r\n`],
  ["blank-lines.jsonl", `\n${LINES.join("\n \n")}\n\n`],
  ["array.json", `\uFEFF\n${JSON.stringify(ROWS, null, 2)}`],
  ["lines.jsonl.gz", gzipSync(LINES.join("\n"))],
  ["ARRAY.JSON.GZ", gzipSync(JSON.stringify(ROWS))],
])("%s gives the same rows", async (name, content) => {
  expect((await readRows(file(name, content))).map(({ value }) => value)).toEqual(ROWS);
});

test.each([
  ["broken.jsonl", `${LINES[0]}\n\n{"id": \n`, /broken\.jsonl, line 3 is not JSON/],
  ["broken.json", '[{"id": 1},', /is not a JSON array/],
  ["cut.jsonl.gz", gzipSync(LINES.join("\n")).subarray(0, 20), /is not gzip/],
  ["zipped.jsonl", gzipSync(LINES.join("\n")), /must end in \.gz/],
  ["latin.jsonl", Buffer.from('{"id": "é"}', "latin1"), /is not UTF-8/],
])("%s is refused with its cause", async (name, content, message) => {
  await expect(readRows(file(name, content))).rejects.toThrow(message);
});

test("a file past the limit is refused with both sizes", async () => {
  const path = file("huge.jsonl", "");
  truncateSync(path, 2 ** 28 + 1);
  await expect(readRows(path)).rejects.toThrow("is 268435457; the limit is 268435456");
});
