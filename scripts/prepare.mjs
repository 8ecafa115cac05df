// npm runs this to build a clone before it packs or installs it.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { root, run } from "./commands.mjs";

if (!existsSync(join(root, "node_modules/typescript"))) {
  console.error(
    "error: the tools that build codedrill are not installed. In a clone, run `npm ci` first.\n" +
      "npm leaves them out when it installs a git URL with --global: run `npm pack URL`, and install that tarball.",
  );
  process.exit(1);
}
process.exitCode = (await run("npm", "run", "build")) ? 0 : 1;
