import { expect, test } from "vitest";
import { atOnce, inSlices, type Job } from "../../../src/environments/refactor/slices.js";

function* until(ready: () => boolean): Job<string> {
  do yield;
  while (!ready());
  return "done";
}

test("a job that goes on gives way to other events, and to other jobs", async () => {
  let [fired, overtaken] = [false, false];
  const long = inSlices(until(() => fired && overtaken));
  setTimeout(() => {
    fired = true;
  }, 5);
  overtaken = (await inSlices(until(() => true))) === "done";
  expect(await long).toBe("done");
});

test("a job that throws fails alone", async () => {
  const broken = () =>
    until(() => {
      throw new Error("broken");
    });
  const results = await Promise.allSettled([inSlices(broken()), inSlices(until(() => true))]);
  expect(results.map(({ status }) => status)).toEqual(["rejected", "fulfilled"]);
  expect(() => atOnce(broken())).toThrow("broken");
});
