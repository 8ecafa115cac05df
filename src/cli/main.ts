#!/usr/bin/env node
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

try {
  await program.parseAsync();
} catch (error) {
  // A system error (a missing file, a port in use) names its own cause.
  const expected =
    error instanceof CodedrillError || (error instanceof Error && "syscall" in error);
  if (!expected) throw error;
  console.error(`error: ${error.message}`);
  process.exitCode = 1;
}
