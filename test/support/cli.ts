import { execFile } from "node:child_process";
import { packagePath } from "../../src/core/package-path.js";

/** Runs the built command line to its end. */
export function codedrill(
  ...args: string[]
): Promise<{ status: number; stdout: string; stderr: string }> {
  return new Promise((resolve) => {
    const main = packagePath("dist/cli/main.js");
    execFile(process.execPath, [main, ...args], (error, stdout, stderr) =>
      resolve({ status: Number(error?.code ?? 0), stdout, stderr }),
    );
  });
}
