import { expect, test } from "vitest";
import { Split } from "../../../gen/codedrill/v1/environment_pb.js";
import type { FunctionRow } from "../../../src/environments/pack.js";
import { reviewEnvironment } from "../../../src/environments/review/environment.js";
import { sandbox } from "../../support/sandbox.js";
import { packOf, playOracle, snippetOf, starter, TOP_WORDS } from "./fixtures.js";

const CLEAN: FunctionRow = { ...TOP_WORDS, id: "clean", buggyCode: undefined, issues: undefined };

async function snippetsFor(row: FunctionRow, count: number) {
  const start = starter(sandbox, packOf([row]));
  return Promise.all(
    Array.from({ length: count }, async (_, seed) => snippetOf(await start("review/own", seed))),
  );
}

test("a pack adds two tasks that give its sizes and digest", () => {
  const { tasks } = reviewEnvironment(sandbox, [packOf([TOP_WORDS, CLEAN], [CLEAN])]);
  expect(tasks.slice(-2)).toMatchObject([
    { id: "review/own", size: 2, testSize: 1, packDigest: "d1" },
    { id: "review/own/fix", size: 2, testSize: 1, packDigest: "d1" },
  ]);
});

test("seed n is row n of its split, and later seeds go round again", async () => {
  const start = starter(sandbox, packOf([TOP_WORDS, CLEAN], [{ ...CLEAN, id: "held out" }]));
  const episodes = await Promise.all([
    ...[0, 1, 2].map((seed) => start("review/own", seed)),
    start("review/own/fix", 0, Split.TEST),
  ]);
  const ids = episodes.map((episode) => snippetOf(episode).reference.source.id);
  expect(ids).toEqual(["top_words", "clean", "top_words", "held out"]);
  for (const episode of episodes) expect((await playOracle(episode)).grade().score).toBe(1);
});

test("the shown examples decide whether a row's own bug is low or medium", async () => {
  const snippets = await snippetsFor(TOP_WORDS, 20);
  expect(new Set(snippets.map(({ level }) => level))).toEqual(new Set(["low", "medium"]));
  for (const { code, examples, level } of snippets) {
    const revealing = examples.filter(({ call }) => /'fig', 'fig'|yam/.test(call));
    expect([code, revealing.length]).toEqual([TOP_WORDS.buggyCode, level === "low" ? 0 : 1]);
  }
});

test("a row with no bug of its own gets a variety of injected ones", async () => {
  const snippets = await snippetsFor(CLEAN, 20);
  expect(new Set(snippets.map(({ code }) => code)).size).toBeGreaterThan(4);
});

test("a bug that raises is high risk", async () => {
  const buggyCode = TOP_WORDS.code.replace("[:count]", "[:count] or words[0]");
  expect((await snippetsFor({ ...TOP_WORDS, buggyCode }, 1))[0]?.level).toBe("high");
});

test("a row's only case stays hidden", async () => {
  const [snippet] = await snippetsFor({ ...TOP_WORDS, calls: TOP_WORDS.calls.slice(1, 2) }, 1);
  expect(snippet).toMatchObject({ examples: [], level: "low" });
});

test.each([
  [{ ...TOP_WORDS, buggyCode: `${TOP_WORDS.code}# same` }, /passes every case/],
  [{ ...CLEAN, code: "top_words = max\n", calls: ["top_words(1, 2)"] }, /injected bugs/],
])("a row with no usable bug is refused with the reason: %#", async (row, reason) => {
  await expect(snippetsFor(row, 1)).rejects.toThrow(reason);
});
