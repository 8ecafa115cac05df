import fc from "fast-check";

/** `CODEDRILL_FUZZ=50` runs fifty times as many inputs, from a new seed that a failure prints. */
export function fuzzRuns(quick: number): { numRuns: number; seed?: number } {
  const factor = Number(process.env.CODEDRILL_FUZZ);
  return factor > 0 ? { numRuns: quick * factor } : { numRuns: quick, seed: 1 };
}

const SYNTAX = [..."{}[]\"':,\\\n\r\t\0\x1b\u2028\ud800", "/*", "//", "\\u0000"];
const VALUES = ["null", "[]", "{}", '""', '"0"', "-1", "0.5", "1e999", "true", '{"toString":1}'];
/** A string, a number or a flat list that follows a key. */
const VALUE = /(?<=: ?)(?:"(?:[^"\\]|\\.)*"|[\w.]+|\[[^[\]]*\])/g;

/** Valid samples after a few edits: text cut, repeated or spliced in, or one value replaced. */
export function mutated(samples: readonly string[], words: readonly string[] = []) {
  const edit = fc.record({
    kind: fc.constantFrom("cut", "repeat", "insert", "value", "value"),
    at: fc.noBias(fc.nat()),
    length: fc.nat(40),
    insert: fc.constantFrom(...SYNTAX, ...words, ...samples),
    value: fc.constantFrom(...VALUES, ...words.map((word) => JSON.stringify(word))),
  });
  const edits = fc.array(edit, { minLength: 1, maxLength: 3 });
  return fc.tuple(fc.constantFrom(...samples), edits).map(([sample, changes]) =>
    changes.reduce((text, { kind, at, length, insert, value }) => {
      const splice = (start: number, cut: number, added: string) =>
        text.slice(0, start) + added + text.slice(start + cut);
      const values = kind === "value" ? [...text.matchAll(VALUE)] : [];
      const old = values[at % values.length];
      if (old) return splice(old.index, old[0].length, value);
      const start = at % (text.length + 1);
      if (kind === "cut") return splice(start, length, "");
      return splice(start, 0, kind === "repeat" ? text.slice(start, start + length) : insert);
    }, sample),
  );
}
