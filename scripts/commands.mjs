import { spawn } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));
export const windows = process.platform === "win32";
const pythonOf = (venv) => join(root, venv, windows ? "Scripts/python.exe" : "bin/python");
export const python = pythonOf(".venv");
export const heavyPython = pythonOf(".venv-heavy");

// Packages are installed uncompiled, so Python must be free to cache those that it imports.
delete process.env.PYTHONDONTWRITEBYTECODE;

/** Runs a command in the project's root, and says whether it succeeded. */
export function run(command, ...args) {
  const child = spawn(command, args, {
    cwd: root,
    stdio: "inherit",
    shell: windows && command === "npm",
  });
  child.on("error", (error) => console.error(`could not run ${command}: ${error.message}`));
  return new Promise((resolve) => child.on("close", (status) => resolve(status === 0)));
}
