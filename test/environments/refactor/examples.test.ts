import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { afterAll, expect, test } from "vitest";
import { packagePath } from "../../../src/core/package-path.js";
import { refactorEnvironment } from "../../../src/environments/refactor/environment.js";
import { startServer } from "../../../src/server/server.js";
import { python } from "../../support/python.js";
import { sandbox } from "../../support/sandbox.js";

const server = await startServer({ environments: [refactorEnvironment(sandbox)], port: 0 });
afterAll(() => server.close());

test.each([
  ["examples/refactor.ts", process.execPath, ["--import", "tsx"]],
  ["examples/refactor.py", python, []],
])("%s removes smells by transform and by rewrite", async (example, program, flags) => {
  const { stdout } = await promisify(execFile)(
    program,
    [...flags, example, `127.0.0.1:${server.port}`],
    { cwd: packagePath(), env: { ...process.env, PYTHONPATH: packagePath("python/src") } },
  );
  expect(Number(/^transforms: score (.*)/m.exec(stdout)?.[1])).toBeGreaterThan(0.5);
  expect(stdout).toContain("rewrite: score 1.00");
});
