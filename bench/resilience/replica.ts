import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { packagePath } from "../../src/core/package-path.js";

/** A `codedrill serve` process on a free loopback port. */
export class Replica {
  private constructor(
    private readonly child: ChildProcess,
    private readonly exited: Promise<unknown[]>,
    readonly url: string,
  ) {}

  static async start(...flags: string[]): Promise<Replica> {
    const usual = "serve --host 127.0.0.1 --port 0 --workers 1 --log-level error".split(" ");
    const command = [packagePath("dist/cli/main.js"), ...usual, ...flags];
    const child = spawn(process.execPath, command, { stdio: ["ignore", "pipe", "inherit"] });
    const exited = once(child, "exit");
    for await (const line of createInterface({ input: child.stdout })) {
      return new Replica(child, exited, line.replace("codedrill listening on ", ""));
    }
    throw new Error("the server did not start; run `npm run build`");
  }

  get port(): number {
    return Number(new URL(this.url).port);
  }

  get pid(): number {
    return this.child.pid as number;
  }

  workerPids(): number[] {
    const { stdout, error } = spawnSync("pgrep", ["-P", `${this.pid}`], { encoding: "utf8" });
    if (error) throw error;
    return stdout.split("\n").filter(Boolean).map(Number);
  }

  async metric(name: string): Promise<number> {
    const page = await (await fetch(`${this.url}/metrics`)).text();
    const value = new RegExp(`^${name} (\\S+)$`, "m").exec(page)?.[1];
    if (value === undefined) throw new Error(`the server has no metric ${name}`);
    return Number(value);
  }

  /** Gives the exit status, which is null after a kill. */
  async stop(signal: "SIGKILL" | "SIGTERM"): Promise<unknown> {
    this.child.kill(signal);
    return (await this.exited)[0];
  }
}
