import type { Command } from "commander";
import { between, flag, list } from "./options.js";

const MAX_WORKERS = 1024;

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
