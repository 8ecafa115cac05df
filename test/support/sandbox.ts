import { afterAll } from "vitest";
import { SandboxPool } from "../../src/python/sandbox/pool.js";

/** A real sandbox that closes when the test file ends. Call it at the top of the file. */
export function testSandbox(workers = 1): SandboxPool {
  const sandbox = new SandboxPool({ workers });
  afterAll(() => sandbox.close());
  return sandbox;
}
