import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { packagePath } from "../../src/core/package-path.js";
import { type PackContent, readPack, writePack } from "../../src/packs/pack-file.js";
import { scratchFiles } from "../support/scratch.js";

const file = scratchFiles();
// Users keep packs for ever: never write this fixture again. A new version gets one of its own.
const VERSION_1 = packagePath("test/packs/fixtures/version-1.pack");
const stored = readFileSync(VERSION_1, "utf8");

function packOf(description: string): PackContent {
  const row = { id: "f", description, entryPoint: "f", code: "", calls: ["f()"] };
  return { kind: "functions", name: "mine", train: [row], test: [] };
}

test("a pack of format version 1 opens, with every field and its digest", async () => {
  const { format, version, ...content } = JSON.parse(stored);
  expect([format, version]).toEqual(["codedrill-pack", 1]);
  expect(await readPack(VERSION_1)).toEqual(content);
});

test("any text is read back as it was written", async () => {
  const property = fc.asyncProperty(fc.string({ unit: "binary" }), async (text) => {
    const { digest } = await writePack(file("any.pack"), packOf(text));
    expect(await readPack(file("any.pack"))).toEqual({ ...packOf(text), digest });
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
});

test("the digest follows the content, and not the file's layout", async () => {
  const [a, b] = [await writePack(file("a"), packOf("a")), await writePack(file("b"), packOf("b"))];
  expect(a.digest).not.toBe(b.digest);
  const resaved = file("resaved", `\uFEFF${stored.replaceAll("\n", "\r\n")}`);
  expect(await readPack(resaved)).toEqual(await readPack(VERSION_1));
});

test.each([
  [
    "a newer version",
    stored.replace('"version": 1', '"version": 2'),
    /version 2.*up to version 1; upgrade/,
  ],
  ["a cut file", stored.slice(0, 300), /is not a pack, or is cut short/],
  ["a data set", '{"id": 1}', /make one with "codedrill import"/],
  ["an edited row", stored.replace("low > high", "low < high"), /changed after it was imported/],
  ["a missing field", stored.replace('"calls"', '"cases"'), /train\.0\.calls/],
])("%s is refused with its cause", async (_, text, message) => {
  await expect(readPack(file("bad.pack", text))).rejects.toThrow(message);
});

test("an invalid pack leaves the file as it was", async () => {
  const path = file("kept.pack", stored);
  await expect(writePack(path, { ...packOf("a"), name: "a/b" })).rejects.toThrow(/name: must be/);
  expect(readFileSync(path, "utf8")).toBe(stored);
});
