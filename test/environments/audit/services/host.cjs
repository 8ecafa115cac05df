// Serves generated Express services on loopback: a JSON line in, a port out.
const { join } = require("node:path");
const { createInterface } = require("node:readline");

globalThis.console = new console.Console(process.stderr);

createInterface({ input: process.stdin })
  .on("line", (line) => {
    const { folder, env } = JSON.parse(line);
    Object.assign(process.env, env);
    const server = require(join(folder, "server.js")).listen(0, "127.0.0.1", () =>
      process.stdout.write(`${server.address().port}\n`),
    );
  })
  .on("close", () => process.exit());
