import { describe, expect, test } from "vitest";
import { Split } from "../../../../gen/codedrill/v1/environment_pb.js";
import { affects } from "../../../../src/environments/audit/dependencies/advisory.js";
import { Templates } from "../../../../src/environments/audit/dependencies/templates.js";
import { episodes, mean, SEEDS, stateOf } from "../play.js";
import { expectKeyToMatchText, type ReadPin, readPins } from "./read-repository.js";

describe.each([Split.TRAIN, Split.TEST] as const)("split %i", (split) => {
  const problems = episodes("audit/dependencies", SEEDS, split).map(
    (each) => stateOf(each).problem,
  );
  const pins = problems.flatMap(({ tree }) => readPins(tree));

  test("the answer key is what the files say, pin for pin", () => {
    for (const problem of problems) expectKeyToMatchText(problem);
  });

  test("both ecosystems have findings of every kind", () => {
    const kinds = problems.flatMap(({ findings }) =>
      findings.map(({ kind, locations }) => `${kind} ${locations[0]?.path.split("/").at(-1)}`),
    );
    expect(new Set(kinds).size).toBe(7 * 2);
  });

  test("the manifest holds the libraries that the service imports", () => {
    const absent = problems.flatMap(({ tree }) => {
      const manifest = tree.file("package.json")?.text;
      if (!manifest)
        return tree.file("requirements.txt")?.text.includes("flask==") ? [] : ["flask"];
      const code = [...tree.files].map(({ text }) => text).join("");
      const required = [...code.matchAll(/require\("([\w-]+)"\)/g)].map(([, name]) => name);
      return required.filter((name) => !manifest.includes(`"${name}"`));
    });
    expect(absent).toEqual([]);
  });

  test("the notice that shows a finding is relevant, and the service's code is not", () => {
    for (const { tree, relevant, findings } of problems) {
      const notices = relevant.filter((path) => tree.file(path)?.text.includes("made up"));
      expect(notices).toHaveLength(new Set(findings.map(({ category }) => category)).size);
      expect(relevant.filter((path) => /\.(?:py|js)$/.test(path))).toEqual([]);
    }
  });

  test.each<[string, (pin: ReadPin) => boolean]>([
    ["is a pre-release", ({ version }) => version.includes("rc")],
    ["has a low major version", ({ version }) => Number.parseInt(version, 10) <= 4],
    ["ends in zero", ({ version }) => version.endsWith(".0")],
    [
      "is quoted in its notice",
      ({ version, notes }) => notes.split(/[\s";]|\.$/m).includes(version),
    ],
    ["has a last affected version", ({ notes }) => /last_affected|including/.test(notes)],
    ["has a long notice", ({ notes }) => notes.length > 170],
  ])("whether a pin %s says little about it", (_name, holds) => {
    for (const side of [true, false]) {
      const share = mean(
        pins.filter((pin) => holds(pin) === side).map(({ flaw }) => (flaw ? 1 : 0)),
      );
      expect(share).toBeGreaterThan(0.12);
      expect(share).toBeLessThan(0.27);
    }
  });
});

test("the splits share no word and no layout", () => {
  const [train, heldOut] = ([Split.TRAIN, Split.TEST] as const).map((split) =>
    Object.values(Templates.of(split).index).flatMap((part) =>
      Array.isArray(part) ? part : Object.entries(part).flat(2),
    ),
  );
  expect(heldOut?.filter((item) => train?.includes(item))).toEqual([]);
});

test.each([
  ["PyPI", "1.9.0", true],
  ["PyPI", "1.10", false],
  ["PyPI", "1.10.0rc1", true],
  ["PyPI", "1.10.0.post1", false],
  ["PyPI", "1.2", true],
  ["PyPI", "1.2.0.dev1", false],
  ["PyPI", "1!1.5", false],
  ["npm", "1.9.0", true],
  ["npm", "1.10.0-rc.1", true],
  ["npm", "1.10.0+build", false],
  ["npm", "1.2.0-rc.1", false],
] as const)(
  "on %s, %s lies from 1.2.0 to the fix in 1.10.0: %s",
  (ecosystem, version, affected) => {
    const ranges = [{ introduced: "1.2.0", fixed: "1.10.0" }];
    expect(affects({ ecosystem, ranges }, version)).toBe(affected);
  },
);
