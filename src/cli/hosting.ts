import type { Command } from "commander";
import type { Environment } from "../core/environment.js";
import { loadCustomEnvironment } from "../environments/custom/load.js";
import { builtInEnvironments } from "../environments/registry.js";
import { readPack } from "../packs/pack-file.js";
import { SandboxPool } from "../python/sandbox/pool.js";
import { between, flag, list } from "./options.js";

const MAX_WORKERS = 1024;

export interface HostingOptions {
  pack?: string[];
  env?: string[];
  workers?: number;
  maxQueued?: number;
}

export interface Hosting {
  readonly environments: Environment[];
  readonly sandbox: SandboxPool;
  close(): Promise<void>;
}

/** Adds the flags of every command that hosts environments. */
export function withHostingOptions(command: Command): Command {
  return command
    .addOption(flag("--pack <file>", "add a pack's tasks; repeatable").argParser(list))
    .addOption(flag("--env <file>", "add your own environment module; repeatable").argParser(list))
    .addOption(
      flag("--workers <n>", "sandbox processes (default: as cores and memory allow)").argParser(
        between(1, MAX_WORKERS),
      ),
    );
}

/** No worker starts until the sandbox is used or warmed up. */
export async function loadEnvironments(options: HostingOptions): Promise<Hosting> {
  const sandbox = new SandboxPool(options);
  const packs = await Promise.all((options.pack ?? []).map((path) => readPack(path)));
  const custom = await Promise.all(
    (options.env ?? []).map((path) => loadCustomEnvironment(path, sandbox)),
  );
  return {
    environments: [...builtInEnvironments(sandbox, packs), ...custom],
    sandbox,
    close: () => sandbox.close(),
  };
}
