import { packagePath } from "../../src/core/package-path.js";

/** The interpreter that `npm test` sets up, with requirements-dev.txt and the Python client. */
export const python = packagePath(
  ".venv",
  process.platform === "win32" ? "Scripts/python.exe" : "bin/python",
);
