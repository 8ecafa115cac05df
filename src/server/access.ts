import { createHash, timingSafeEqual } from "node:crypto";
import { Code, CodedrillError, quote } from "../core/errors.js";
import type { HttpRequest } from "./context.js";

/** Probes carry no token, and gRPC probes cannot speak TLS. */
const HEALTH_PATH = /^(?:\/grpc\.health\.v1\.Health\/\w+|(?:\/envs\/[\w-]+)?\/health)(?:\?|$)/;
const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[?::1\]?)$/;

export interface AccessRules {
  readonly host: string;
  readonly token?: string;
  readonly tls?: unknown;
  /** Other sites whose pages may call this server, such as `https://lab.example`. */
  readonly allowOrigins?: readonly string[];
}

/** Why a request may not be served, if it may not. It is asked before any body is read. */
export function refusal(request: HttpRequest, rules: AccessRules): CodedrillError | undefined {
  if (HEALTH_PATH.test(request.url ?? "")) return undefined;
  if (rules.tls && !("encrypted" in request.socket)) {
    return new CodedrillError(
      Code.PermissionDenied,
      "this server needs TLS; connect with https://",
    );
  }
  const { origin, authorization } = request.headers;
  if (
    origin !== undefined &&
    !rules.allowOrigins?.includes(origin) &&
    !isOwnPage(request, origin, rules)
  ) {
    const message = `pages from ${quote(origin)} may not call this server; allow them with --allow-origin`;
    return new CodedrillError(Code.PermissionDenied, message);
  }
  if (rules.token && !timingSafeEqual(digest(sentToken(authorization)), digest(rules.token))) {
    const message = `the token is ${authorization ? "wrong" : "missing"}; send "Authorization: Bearer <token>"`;
    return new CodedrillError(Code.Unauthenticated, message);
  }
  return undefined;
}

function isOwnPage(request: HttpRequest, origin: string, rules: AccessRules): boolean {
  if (!URL.canParse(origin)) return false;
  const { host, hostname } = new URL(origin);
  // Any site can point its own name at 127.0.0.1, so a loopback server trusts only loopback names.
  if (LOOPBACK.test(rules.host) && !LOOPBACK.test(hostname)) return false;
  return host === (request.headers[":authority"] ?? request.headers.host);
}

/** A browser cannot add a bearer token to a page load, so it may send it as a Basic password. */
function sentToken(authorization = ""): string {
  const [, scheme = "", credential = ""] = /^(\w+) +(.*)$/.exec(authorization) ?? [];
  if (scheme.toLowerCase() === "bearer") return credential;
  return scheme.toLowerCase() === "basic"
    ? Buffer.from(credential, "base64")
        .toString()
        .replace(/^[^:]*:/, "")
    : "";
}

function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}
