#!/usr/bin/env node
import { constants } from "node:os";
import { Command } from "commander";
import { CodedrillError } from "../core/errors.js";
import { checkCommand } from "./check.js";
import { evalCommand } from "./eval.js";
import { importCommand } from "./import.js";
import { refactorCommand } from "./refactor.js";
import { replayCommand } from "./replay.js";
import { serveCommand } from "./serve.js";
import { validateCommand } from "./validate.js";

const program = new Command("codedrill")
  .description("Reinforcement-learning environments for code agents")
  .showHelpAfterError("(add --help for usage)")
  .addCommand(serveCommand)
  .addCommand(importCommand)
  .addCommand(evalCommand)
  .addCommand(replayCommand)
  .addCommand(checkCommand)
  .addCommand(validateCommand)
  .addCommand(refactorCommand);

// A container's first process is not ended by a signal that it does not handle.
for (const signal of process.pid === 1 ? (["SIGINT", "SIGTERM"] as const) : []) {
  process.on(signal, () => {
    if (process.listenerCount(signal) === 1) process.exit(128 + constants.signals[signal]);
  });
}

try {
  await program.parseAsync();
} catch (error) {
  // A system error (a missing file, a full disk) names its own cause.
  const expected =
    error instanceof CodedrillError || (error instanceof Error && "syscall" in error);
  if (!expected) throw error;
  // Not `exitCode`: a user's environment may have left a timer or a worker running.
  process.stderr.write(`error: ${error.message}\n`, () =>
    process.stdout.write("", () => process.exit(1)),
  );
}
