import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { TestContext } from "vitest";
import { packagePath } from "../../src/core/package-path.js";

const folder = process.env.CODEDRILL_DATA ?? packagePath("../shared/data");

/** The path of a public data set, which is not part of the project. Skips the test without it. */
export function publicData(test: TestContext, name: string): string {
  const path = resolve(folder, name);
  test.skip(!existsSync(path), `${name} is absent; set CODEDRILL_DATA to the folder that holds it`);
  return path;
}
