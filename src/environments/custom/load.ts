import { access } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import type { Environment } from "../../core/environment.js";
import { Code, CodedrillError, quote } from "../../core/errors.js";
import type { Sandbox } from "../../python/program.js";

/** Loads a user's module, whose default export makes an environment from the sandbox. */
export async function loadCustomEnvironment(path: string, sandbox: Sandbox): Promise<Environment> {
  await access(path);
  const { default: make } = await import(pathToFileURL(path).href);
  if (typeof make !== "function") {
    const message = `${quote(path)} must export, as its default, a function that returns an environment`;
    throw new CodedrillError(Code.InvalidArgument, message);
  }
  return make({ sandbox });
}
