// Installs the peers beside the tests' Python packages, and runs the benchmarks.
import { python, run } from "./commands.mjs";

const succeeded =
  (await run(python, "-m", "pip", "install", "-q", "-r", "bench/speed/requirements.txt")) &&
  (await run(python, "bench/speed", ...process.argv.slice(2)));
process.exitCode = succeeded ? 0 : 1;
