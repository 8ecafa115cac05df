import { expect, test } from "vitest";
import { Client } from "../../../src/client/client.js";
import { Code } from "../../../src/core/errors.js";
import { packagePath } from "../../../src/core/package-path.js";
import { serveProcess } from "../../cli/serve-process.js";
import { codedrill } from "../../support/cli.js";

const EXAMPLE = packagePath("examples/filters.mjs");

test("the worked example plays alike over every protocol, and under eval", async () => {
  const { url } = await serveProcess({ CODEDRILL_ENV: EXAMPLE });
  const flags = ["--url", url, "--env", EXAMPLE, "--workers", "1"];

  const validated = await codedrill("validate", ...flags);
  expect(validated.status, validated.stdout).toBe(0);
  expect(validated.stdout).toContain("filters/sum");

  const oracle = ["--task", "filters/sum", "--agent", "oracle", "--episodes", "3", "--json"];
  const { tasks } = JSON.parse((await codedrill("eval", ...flags, ...oracle)).stdout);
  expect(tasks).toMatchObject([{ score: { mean: 1 } }]);
});

test("an error that a user's module makes from the package keeps its code", async () => {
  const env = packagePath("test/environments/custom/refusing.mjs");
  const { url } = await serveProcess({ CODEDRILL_ENV: env });
  const client = new Client(url);
  await expect(client.reset("refusing")).rejects.toMatchObject({ code: Code.OutOfRange });
  await client.close();
});
