import { expect, test } from "vitest";
import { parseTargets } from "../../src/client/target.js";
import { Client } from "../../src/index.js";

test.each([
  ["drill:80", [["drill", 80, false]]],
  ["drill", [["drill", 7860, false]]],
  ["HTTPS://Drill.test/", [["drill.test", 443, true]]],
  ["http://[::1]:9", [["::1", 9, false]]],
  [
    " a:1 , http://b,\r\n",
    [
      ["a", 1, false],
      ["b", 80, false],
    ],
  ],
  [
    ["a:1", "b:2"],
    [
      ["a", 1, false],
      ["b", 2, false],
    ],
  ],
])("the target %j is read as it was meant", (target, expected) => {
  expect(parseTargets(target).map(({ host, port, tls }) => [host, port, tls])).toEqual(expected);
});

test.each(["", "a:b", "a:70000", "ftp://a", "http://a/v1", "http://me:secret@a"])(
  "the target %j is refused with the forms that work",
  (target) => expect(() => new Client(target)).toThrow(/write host:port/),
);

test("a CA with no TLS target is refused, so that a token is not sent in the clear by mistake", () => {
  expect(() => new Client("drill:1", { ca: "pem" })).toThrow(/https:\/\//);
});
