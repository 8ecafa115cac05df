import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";

/** A free port for a server that restarts. The system hands out none this low while it is down. */
export async function lastingPort(): Promise<number> {
  const port = randomInt(10_240, 32_768);
  const probe = createServer().listen(port, "127.0.0.1");
  try {
    await once(probe, "listening");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EADDRINUSE") throw error;
    return lastingPort();
  }
  await once(probe.close(), "close");
  return port;
}
