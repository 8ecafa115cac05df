import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  codeBlocks,
  fenced,
  finalAnswer,
  jsonAnswers,
  snakeCase,
} from "../../src/core/model-text.js";

const last = (text: string) => [...jsonAnswers(finalAnswer(text))][0];

describe("reasoning", () => {
  test.each([
    '<think>{"a": 1}</think>{"a": 2}',
    '{"a": 1} with the opening tag in the prompt</think>\n{"a": 2}',
    '<THINKING>{"a": 0}</THINKING>{"a": 1}<reasoning>no</reasoning>{"a": 2}',
    '{"a": 2}<think>or perhaps {"a": 1}',
    '{"a": 2}<think>or perhaps {"a": 1}</think>\n',
  ])("the answer outside it counts: %s", (text) => {
    expect(last(text)).toEqual({ a: 2 });
  });

  test.each(['<think>{"a": 1}', '<think>{"a": 1}</think>', '{"a": 1}</think>'])(
    "a draft inside it is no answer: %s",
    (text) => expect(last(text)).toBeUndefined(),
  );
});

describe("JSON", () => {
  test.each([
    ["a stray quote", 'It\'s 5" long, so: {"risk_level": "low"}'],
    ["a stray brace", 'Use { or } here {"risk_level": "low"} }'],
    ["an object that never closes", 'Not {"risk_level": "high but {"risk_level": "low"}'],
    ["an unclosed object before it", '{"note": 1, and then\n{"risk_level": "low"}'],
    ["a fence", '```json\n{"risk_level": "low"}\n```'],
    ["trailing commas", '{"risk_level": "low", "more": [1,],}'],
    ["other letter case", '{"RiskLevel": "low"}'],
    ["Python's dialect", "{'risk_level': 'low', 'sure': True, 'why': None}"],
    ["bare keys", '{risk_level: "low"}'],
    ["comments", '{\n  // it\'s minor\n  "risk_level": "low" /* "really */\n}'],
    ["a tool call", '<tool_call>{"name": "rate", "arguments": {"risk_level": "low"}}</tool_call>'],
    [
      "a chat API's tool call",
      '{"tool_calls": [{"function": {"name": "rate", "arguments": "{\\"risk_level\\": \\"low\\"}"}}]}',
    ],
    ["an action wrapper", '{"action": {"risk_level": "low"}}'],
    ["an earlier draft", '{"risk_level": "high"} no: {"risk_level": "low"}'],
  ])("is read despite %s", (_, text) => {
    expect(last(text)).toMatchObject({ risk_level: "low" });
  });

  test("a tool call keeps its name", () => {
    expect(last('{"name": "search", "input": {"query": "x"}}')).toMatchObject({ tool: "search" });
  });

  test("raw line breaks and a regex's backslashes stay in a string", () => {
    expect(last('{"code": "a\n\tb = r\'\\d+\\b\' # True // {"}')).toEqual({
      code: "a\n\tb = r'\\d+\\b' # True // {",
    });
  });

  test("any string survives between any prose", () => {
    const prose = fc.string({ unit: fc.constantFrom(..."ab {}[]\"':,\\\n") });
    fc.assert(
      fc.property(prose, fc.string({ unit: "binary" }), (before, code) => {
        expect(last(`${before}.\n${JSON.stringify({ code })}`)).toEqual({ code });
      }),
      { seed: 1, numRuns: 2000 },
    );
  });

  const megabyteOf = (unit: string) => unit.repeat(2 ** 20 / unit.length);

  test("a megabyte of braces does not hide the answer after it", () => {
    expect(last(`${megabyteOf("{")}\n{"b": 2}`)).toEqual({ b: 2 });
  });

  // Quadratic work on a megabyte would outlast the test's timeout.
  test.each(["{", '{"', '{"a":', '{"a":"', "{a:[", "{ ", "`", "`~", " ", "<think>", "{/*", "{//"])(
    "a megabyte of %j holds no answer",
    (unit) => {
      expect(last(megabyteOf(unit))).toBeUndefined();
      expect(codeBlocks(`${megabyteOf(unit)}.`)).toEqual([]);
    },
  );
});

describe("fenced blocks", () => {
  test.each([
    ["CRLF", "```python\r\nx = 1\r\n```"],
    ["prose before the fence", "Here: ```Python\nx = 1\n```"],
    ["indentation in a list", "1. Fix:\n   ```python\n   x = 1\n   ```"],
    ["tildes", "~~~python\nx = 1\n~~~"],
    ["no closing fence", "```python\nx = 1"],
    ["a longer closing fence", "```python\nx = 1\n````\nDone."],
    ["a closing fence on the last line of code", "```python\nx = 1```\nDone."],
    ["a title", '```python title="fix.py"\nx = 1\n```'],
  ])("are read despite %s", (_, text) => {
    expect(codeBlocks(text)).toEqual([{ language: "python", code: "x = 1\n" }]);
  });

  test("nothing inside a fence can close it", () => {
    const text = fc.string({ unit: fc.constantFrom("`", "```", "~~~", "\n", "a", " ") });
    fc.assert(
      fc.property(text, (code) => {
        expect(codeBlocks(fenced(code)).map((block) => block.code)).toEqual([
          `${code.trimEnd()}\n`,
        ]);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});

test.each(["fixedCode", "Fixed Code", "FIXED-CODE", " fixed_code "])("%j is fixed_code", (name) => {
  expect(snakeCase(name)).toBe("fixed_code");
});
