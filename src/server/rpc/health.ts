import { once } from "node:events";
import { Code, ConnectError, type ServiceImpl } from "@connectrpc/connect";
import { EnvironmentService } from "../../../gen/codedrill/v1/environment_pb.js";
import {
  type Health,
  HealthCheckResponse_ServingStatus as Status,
} from "../../../gen/grpc/health/v1/health_pb.js";
import { quote } from "../../core/errors.js";

/** Serving from the first moment: a call that needs the sandbox waits for it to warm up. */
export function health(draining: AbortSignal): ServiceImpl<typeof Health> {
  const statusOf = (service: string) => {
    if (service !== "" && service !== EnvironmentService.typeName) return Status.SERVICE_UNKNOWN;
    return draining.aborted ? Status.NOT_SERVING : Status.SERVING;
  };
  return {
    check({ service }) {
      const status = statusOf(service);
      if (status === Status.SERVICE_UNKNOWN)
        throw new ConnectError(`unknown service ${quote(service)}`, Code.NotFound);
      return { status };
    },
    async *watch({ service }, { signal }) {
      const first = statusOf(service);
      yield { status: first };
      if (first === Status.SERVING) {
        if (!draining.aborted) await once(draining, "abort", { signal });
        yield { status: Status.NOT_SERVING };
      }
      if (!signal.aborted) await once(signal, "abort");
    },
  };
}
