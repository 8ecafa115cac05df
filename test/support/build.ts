import { execSync } from "node:child_process";

/** Sandbox workers and the command line run from dist/, so tests need it fresh. */
export default function build(): void {
  execSync("npm run --silent build", { stdio: "inherit" });
}
