import { createClient } from "@connectrpc/connect";
import { createGrpcTransport } from "@connectrpc/connect-node";
import { onTestFinished } from "vitest";
import { EnvironmentService } from "../../gen/codedrill/v1/environment_pb.js";
import { type ServerOptions, startServer } from "../../src/server/server.js";
import { counter } from "./counter.js";

/** A real server of the counter environment, with a gRPC client. Both end with the test. */
export async function serveCounter(options: Partial<ServerOptions> = {}) {
  const { environment, open } = counter();
  const server = await startServer({ environments: [environment], port: 0, ...options });
  onTestFinished(() => server.close());
  const transport = createGrpcTransport({ baseUrl: server.url });
  return {
    server,
    store: server.service.store,
    transport,
    rpc: createClient(EnvironmentService, transport),
    open,
  };
}
