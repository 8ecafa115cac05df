import { afterAll, test } from "vitest";
import { packagePath } from "../src/core/package-path.js";
import { complianceSuite } from "../src/testing.js";

for (const options of [{ seeds: 3 }, { env: [packagePath("examples/filters.mjs")] }]) {
  const suite = await complianceSuite(options);
  afterAll(suite.close);
  for (const { name, run } of suite.tests) test(name, run);
}
