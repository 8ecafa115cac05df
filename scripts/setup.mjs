// Installs and builds whatever is missing or out of date. With --python, the tests' Python too;
// with --heavy, the trainers.
import { createHash } from "node:crypto";
import { existsSync, lstatSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { heavyPython, python, root, run, windows } from "./commands.mjs";

/** Runs the commands unless `folder` was installed from these very files, or is a link to one's own. */
async function ensure(folder, inputs, commands) {
  if (lstatSync(join(root, folder), { throwIfNoEntry: false })?.isSymbolicLink()) return true;
  const stamp = join(root, folder, ".installed-from");
  const content = Buffer.concat(inputs.map((file) => readFileSync(join(root, file))));
  const hash = createHash("sha256").update(content).digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === hash) return true;
  console.error(`Setting up ${folder}…`);
  for (const command of commands) if (!(await run(...command))) return false;
  writeFileSync(stamp, hash);
  return true;
}

/** uv fetches packages in parallel and shares them between checkouts; pip takes minutes. */
function ensureVenv(folder, interpreter, requirements, ...others) {
  const commands = [
    [windows ? "python" : "python3", "-m", "venv", folder],
    [interpreter, "-m", "pip", "install", "-q", "uv"],
    [interpreter, "-m", "uv", "pip", "install", "-q", "-r", requirements, ...others],
  ];
  return ensure(folder, [requirements, "python/pyproject.toml"], commands);
}

async function build() {
  const install = ["npm", "ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"];
  const installed = await ensure("node_modules", ["package-lock.json"], [install]);
  return installed && run("npm", "run", "--silent", "build");
}

const jobs = [build()];
if (process.argv.includes("--python")) {
  jobs.push(ensureVenv(".venv", python, "requirements-dev.txt", "-e", "./python"));
}
if (process.argv.includes("--heavy")) {
  jobs.push(ensureVenv(".venv-heavy", heavyPython, "requirements-heavy.txt"));
}
process.exitCode = (await Promise.all(jobs)).every(Boolean) ? 0 : 1;
