// Installs and builds whatever is missing or out of date. With --python, the tests' Python too;
// with --heavy, the trainers.
import { createHash } from "node:crypto";
import { existsSync, lstatSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { heavyPython, python, root, run, windows } from "./commands.mjs";

/** Runs `install` unless `folder` was installed from these very files, or is a link to one's own. */
function ensure(folder, inputs, install) {
  if (lstatSync(join(root, folder), { throwIfNoEntry: false })?.isSymbolicLink()) return;
  const stamp = join(root, folder, ".installed-from");
  const content = Buffer.concat(inputs.map((file) => readFileSync(join(root, file))));
  const hash = createHash("sha256").update(content).digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === hash) return;
  console.error(`Setting up ${folder}…`);
  if (!install()) process.exit(1);
  writeFileSync(stamp, hash);
}

ensure("node_modules", ["package-lock.json"], () =>
  run("npm", "ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"),
);
if (process.argv.includes("--python")) {
  ensure(
    ".venv",
    ["requirements-dev.txt", "python/pyproject.toml"],
    () =>
      run(windows ? "python" : "python3", "-m", "venv", ".venv") &&
      run(
        python,
        "-m",
        "pip",
        "install",
        "-q",
        "--no-compile",
        "-r",
        "requirements-dev.txt",
        "-e",
        "python",
      ),
  );
}
if (process.argv.includes("--heavy")) {
  // PyTorch takes gigabytes, which uv fetches in parallel and shares between checkouts.
  ensure(
    ".venv-heavy",
    ["requirements-heavy.txt", "python/pyproject.toml"],
    () =>
      run(windows ? "python" : "python3", "-m", "venv", ".venv-heavy") &&
      run(heavyPython, "-m", "pip", "install", "-q", "uv") &&
      run(heavyPython, "-m", "uv", "pip", "install", "-q", "-r", "requirements-heavy.txt"),
  );
}
if (!run("npm", "run", "--silent", "build")) process.exit(1);
