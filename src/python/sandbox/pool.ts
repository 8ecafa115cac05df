import type { Program, Run, Sandbox } from "../program.js";

export class SandboxPool implements Sandbox {
  constructor(readonly options: { workers?: number } = {}) {}
  run(_program: Program): Promise<Run> {
    return Promise.reject(new Error("the sandbox has no workers"));
  }
  async close(): Promise<void> {}
}
