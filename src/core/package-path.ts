import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const root = dirname(createRequire(import.meta.url).resolve("codedrill/package.json"));

/** A path inside this package, the same whether the caller runs from src/ or from dist/. */
export function packagePath(...parts: string[]): string {
  return join(root, ...parts);
}
