import { Code, ConnectError, createClient } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { EnvironmentService } from "../gen/codedrill/v1/environment_pb.js";

/** Where the page came from, without the password that its address may hold. */
export const serverUrl = location.origin + location.pathname.replace(/\/$/, "");

/** The browser sends the token with each call. The page never sees it. */
export const serverHasToken = document.documentElement.dataset.token === "true";

export const rpc = createClient(
  EnvironmentService,
  createConnectTransport({
    baseUrl: serverUrl,
    fetch: (...request) =>
      fetch(...request).catch(() => {
        throw new ConnectError(`cannot reach ${serverUrl}; is it running?`, Code.Unavailable);
      }),
  }),
);
