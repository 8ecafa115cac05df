import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { onTestFinished } from "vitest";
import { adapt } from "../../src/environments/custom/adapt.js";
import { Client, type ClientOptions } from "../../src/index.js";
import { type Server, type ServerOptions, startServer } from "../../src/server/server.js";
import tally from "./tally.mjs";

export const PATIENT = { timeout: 60_000, interval: 20 };

/** A server of the tally environment, stopped when the test ends. */
export async function serve(options: Partial<ServerOptions> = {}, revision = 1): Promise<Server> {
  const environments = [adapt(tally({ revision }))] as ServerOptions["environments"];
  const server = await startServer({ environments, port: 0, ...options });
  let closed: Promise<void> | undefined;
  const close = (graceSeconds?: number) => (closed ??= server.close(graceSeconds));
  onTestFinished(() => close());
  return { ...server, close };
}

export function open(target: string | string[], options?: ClientOptions): Client {
  const client = new Client(target, options);
  onTestFinished(() => client.close());
  return client;
}

export function seeds(count: number): number[] {
  return [...Array(count).keys()];
}

/** A TCP proxy that can lose replies and cut its connections. */
export async function proxy(port: number) {
  const sockets = new Set<Socket>();
  const sent: Buffer[] = [];
  const link = {
    url: "",
    dropReplies: false,
    cut() {
      for (const socket of sockets) socket.destroy();
      link.dropReplies = false;
    },
    /** The gRPC messages that the client has sent, read from HTTP/2's DATA frames. */
    framesSent(): number {
      const data: Buffer[] = [];
      const afterPreface = Buffer.concat(sent).subarray(24);
      for (let rest = afterPreface; rest.length > 0; ) {
        const end = 9 + rest.readUIntBE(0, 3);
        if (rest[3] === 0) data.push(rest.subarray(9, end));
        rest = rest.subarray(end);
      }
      let count = 0;
      for (let rest = Buffer.concat(data); rest.length > 0; count++) {
        rest = rest.subarray(5 + rest.readUInt32BE(1));
      }
      return count;
    },
  };
  const listener = createServer({ noDelay: true }, (near) => {
    const far = connect({ port, host: "127.0.0.1", noDelay: true });
    near.on("data", (chunk) => sent.push(chunk)).pipe(far);
    far.on("data", (chunk) => link.dropReplies || near.write(chunk));
    for (const socket of [near, far]) {
      sockets.add(socket);
      socket.on("error", () => {}).on("close", () => [near.destroy(), far.destroy()]);
    }
  }).listen(0, "127.0.0.1");
  await once(listener, "listening");
  link.url = `127.0.0.1:${(listener.address() as AddressInfo).port}`;
  onTestFinished(() => {
    listener.close();
    link.cut();
  });
  return link;
}
