import { execSync } from "node:child_process";

/** Sandbox workers and the command line run from dist/, so tests need it fresh. */
export default function build(): void {
  // `npm test` has just built it, and its Python tests are using it.
  if (process.env.npm_lifecycle_event === "test") return;
  execSync("npm run --silent build", { stdio: "inherit" });
}
