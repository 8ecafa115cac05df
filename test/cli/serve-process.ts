import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { onTestFinished, vi } from "vitest";
import { packagePath } from "../../src/core/package-path.js";

export const MAIN = packagePath("dist/cli/main.js");

/** Waits for an assertion to hold. The test's own timeout is the only limit that matters. */
export function eventually<T>(check: () => T | Promise<T>): Promise<T> {
  return vi.waitFor(check, { timeout: 240_000, interval: 100 });
}

/** A real `codedrill serve` on a free port, with no variables but these. It ends with the test. */
export async function serveProcess(variables: Record<string, string> = {}, main = MAIN) {
  const env = { PORT: "0", CODEDRILL_WORKERS: "1", ...variables };
  const child = spawn(process.execPath, [main, "serve"], { env });
  onTestFinished(() => void child.kill("SIGKILL"));
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  const status = once(child, "close").then(([code]) => code as number | null);
  await Promise.race([once(child.stdout, "data"), status]);
  const url = /listening on (\S+)/.exec(output.stdout)?.[1];
  if (!url) throw new Error(`the server did not start: ${output.stderr}`);

  const logs = () =>
    output.stderr
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  return {
    child,
    url,
    port: Number(new URL(url).port),
    output,
    status,
    logs,
    logged: (message: string) =>
      eventually(() => {
        if (!logs().some(({ msg }) => msg === message))
          throw new Error(`no "${message}" is logged`);
      }),
    workers: () =>
      spawnSync("pgrep", ["-P", String(child.pid)], { encoding: "utf8" })
        .stdout.split("\n")
        .filter(Boolean)
        .map(Number),
  };
}

/** Those of `pids` that still run. A process that only waits to be reaped does not. */
export function running(pids: number[]): string[] {
  const { stdout } = spawnSync("ps", ["-o", "stat=,pid=", "-p", pids.join()], { encoding: "utf8" });
  return stdout.split("\n").filter((line) => /^\s*[^Z\s]/.test(line));
}
