import * as grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";
import { onTestFinished } from "vitest";
import { packagePath } from "../../src/core/package-path.js";

// biome-ignore lint/suspicious/noExplicitAny: grpc-js builds its clients and messages at run time.
export type Dynamic = any;

const definitions = loadSync(
  [
    "codedrill/v1/environment.proto",
    "grpc/health/v1/health.proto",
    "grpc/reflection/v1/reflection.proto",
  ],
  { includeDirs: [packagePath("proto")], defaults: true, enums: String },
);

/** A client with grpc-js's default limits, made from the .proto files alone. It ends with the test. */
export function plainClient(
  port: number,
  service = "codedrill.v1.EnvironmentService",
  ca?: Buffer,
): Dynamic {
  const Client = grpc.makeGenericClientConstructor(
    definitions[service] as grpc.ServiceDefinition,
    service,
  );
  const credentials = ca ? grpc.credentials.createSsl(ca) : grpc.credentials.createInsecure();
  const client = new Client(`${ca ? "localhost" : "127.0.0.1"}:${port}`, credentials, {
    "grpc.use_local_subchannel_pool": 1,
  });
  // The contract's own Close shadows the method that closes a client.
  onTestFinished(() => grpc.Client.prototype.close.call(client));
  return client;
}

export function unary(
  client: Dynamic,
  method: string,
  request: object,
  token?: string,
): Promise<Dynamic> {
  const metadata = new grpc.Metadata();
  if (token) metadata.set("authorization", `Bearer ${token}`);
  return new Promise((resolve, reject) =>
    client[method](request, metadata, (error: unknown, reply: unknown) =>
      error ? reject(error) : resolve(reply),
    ),
  );
}
