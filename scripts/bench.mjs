// Installs the peers beside the tests' Python packages, and runs the benchmarks.
import { python, run } from "./commands.mjs";

const installed = run(python, "-m", "pip", "install", "-q", "-r", "bench/speed/requirements.txt");
process.exitCode = installed && run(python, "bench/speed", ...process.argv.slice(2)) ? 0 : 1;
