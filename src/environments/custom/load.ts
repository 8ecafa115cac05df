import { access } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import type { Environment } from "../../core/environment.js";
import { Code, CodedrillError, quote } from "../../core/errors.js";
import type { Sandbox } from "../../python/program.js";

/** Loads a user's module, whose default export is an environment or makes one from the sandbox. */
export async function loadCustomEnvironment(path: string, sandbox: Sandbox): Promise<Environment> {
  await access(path);
  const { default: make } = await import(pathToFileURL(path).href);
  const environment = typeof make === "function" ? await make({ sandbox }) : make;
  if (!Array.isArray(environment?.tasks)) {
    const message = `${quote(path)} must export an environment as its default, or a function that returns one`;
    throw new CodedrillError(Code.InvalidArgument, message);
  }
  return environment;
}
