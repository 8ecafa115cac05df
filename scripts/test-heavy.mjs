// Runs the checks that need real trainers and a real model. Further arguments go to pytest.
import { delimiter, dirname } from "node:path";
import { heavyPython, run } from "./commands.mjs";

Object.assign(process.env, {
  PATH: `${dirname(heavyPython)}${delimiter}${process.env.PATH}`,
  HF_HUB_DISABLE_TELEMETRY: "1",
  HF_HUB_DISABLE_UPDATE_CHECK: "1",
});
const pytest = ["-m", "pytest", "-v", "python/tests/heavy", ...process.argv.slice(2)];
process.exitCode = (await run(heavyPython, ...pytest)) ? 0 : 1;
