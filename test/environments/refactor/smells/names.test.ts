import { expect, test } from "vitest";
import { isPoorName } from "../../../../src/environments/refactor/smells/names.js";
import { NO_CONTEXT, survey } from "../../../../src/environments/refactor/smells/survey.js";

test("names that programmers use are fine", () => {
  const names = `total idx lo hi gcd lcs memo row col lengths first_item new_value old_total word1
    max_x sha256 isValid MAX_SIZE num_rows src dst lhs msg ch_count value result`.split(/\s+/);
  expect(names.filter(isPoorName)).toEqual([]);
});

test("three names that differ only by a counter are all generic, and two are not", () => {
  const count = (...names: string[]) => {
    const code = `def show(row):\n    ${names} = row\n    return ${names}\n`;
    return survey(code, { ...NO_CONTEXT, kept: ["show"] }).smells[0];
  };
  expect(count("word1", "word2")).toBe(0);
  expect(count("word1", "word2", "word3")).toBe(3);
  expect(count("x_count", "y_count", "count_three")).toBe(3);
});
