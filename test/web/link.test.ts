import { create } from "@bufbuild/protobuf";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ActionSchema } from "../../gen/codedrill/v1/environment_pb.js";
import { linkHash, MAX_SEED, parseLink } from "../../web/link.js";

const text = (value: string) => create(ActionSchema, { kind: { case: "text", value } });
const anyText = fc.string({ unit: "binary", minLength: 1 });
const whole = fc.integer({ min: 0, max: MAX_SEED });

test("any episode comes back from its address unchanged", () => {
  const links = fc.record({
    taskId: anyText,
    split: fc.constantFrom("train", "test"),
    seed: whole,
    revision: whole,
    packDigest: anyText,
    actions: fc.array(fc.oneof(anyText, fc.constant("")).map(text), { minLength: 1 }),
    step: fc.constant(0),
  });
  fc.assert(
    fc.property(links, (link) => {
      expect(parseLink(new URL(linkHash(link) ?? "", "http://localhost").hash, "")).toEqual(link);
    }),
    { seed: 1 },
  );
});

test("links that were shared keep their meaning", () => {
  const link = { taskId: "a/b", split: "test", seed: 7, actions: [text("hi"), text("")] } as const;
  const hash = "#task=a/b&split=test&seed=7&revision=2&pack=d1&step=1&actions=IgJoaQ.IgA";
  expect(linkHash({ ...link, revision: 2, packDigest: "d1", step: 1 })).toBe(hash);
  expect(parseLink(hash, "")).toMatchObject(link);
  expect(parseLink("", "a/b")).toEqual({ taskId: "a/b", split: "train", seed: 0 });
});

test("an episode too long for an address has no link", () => {
  const actions = [text("x".repeat(1e6)), text("x".repeat(1e6))];
  expect(linkHash({ taskId: "a", split: "train", seed: 0, actions })).toBeUndefined();
});

test.each([
  ["#seed=4294967296", "from 0 to 4294967295"],
  ["#seed=1.5", 'the seed is "1.5"'],
  ["#seed=", 'the seed is ""'],
  ["#split=dev", "choose from train, test"],
  ["#actions=IgJoaQ.IgJo", "action 2 of this link cannot be read"],
])("%s is refused with its cause", (hash, message) => {
  expect(() => parseLink(hash, "a")).toThrow(message);
});
