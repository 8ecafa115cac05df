// Part of `npm run build`. We need only the grammar's WebAssembly, so we ship that: as a dependency,
// its package would run an install script, which needs a C compiler on some platforms.
import { mkdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { root } from "./commands.mjs";

const { resolve } = createRequire(import.meta.url);
const folder = join(root, "dist/grammar");
mkdirSync(folder, { recursive: true });
for (const name of ["tree-sitter-python.wasm", "LICENSE"]) {
  writeFileAtomic.sync(join(folder, name), readFileSync(resolve(`tree-sitter-python/${name}`)));
}
