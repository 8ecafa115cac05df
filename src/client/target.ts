import { lookup } from "node:dns/promises";
import { Code, CodedrillError, quote } from "../core/errors.js";

const DEFAULT_PORT = 7860;

/** Where one replica listens. */
export interface Address {
  readonly host: string;
  readonly port: number;
}

/** Finds the replicas behind a name. */
export type Resolver = (host: string, port: number) => Promise<readonly Address[]>;

/** One name from a client's target. It may stand for many addresses. */
export interface Target extends Address {
  readonly tls: boolean;
}

export const resolveByDns: Resolver = async (host, port) =>
  (await lookup(host, { all: true })).map(({ address }) => ({ host: address, port }));

export function formatAddress({ host, port }: Address): string {
  return host.includes(":") ? `[${host}]:${port}` : `${host}:${port}`;
}

/** Reads `host:port` or a URL, or several in a list or between commas. */
export function parseTargets(target: string | readonly string[]): Target[] {
  const names = [target].flat().flatMap((part) => part.split(","));
  const given = names.map((name) => name.trim()).filter(Boolean);
  if (given.length === 0) throw badTarget("");
  return given.map(parseTarget);
}

function parseTarget(name: string): Target {
  const bare = !name.includes("://");
  // Under a scheme with no default port, `URL` keeps a port of 80 as it was written.
  const text = bare ? `grpc://${name}` : name;
  if (!URL.canParse(text)) throw badTarget(name);
  const url = new URL(text);
  const tls = url.protocol === "https:";
  const known = bare || tls || url.protocol === "http:";
  if (!known || !url.hostname || url.pathname.length > 1 || url.search || url.username) {
    throw badTarget(name);
  }
  const usualPort = bare ? DEFAULT_PORT : tls ? 443 : 80;
  const host = url.hostname.replace(/^\[|\]$/g, "").toLowerCase();
  return { host, port: url.port ? Number(url.port) : usualPort, tls };
}

function badTarget(name: string): CodedrillError {
  const message = `cannot read the target ${quote(name)}; write host:port, http://host:port or https://host:port`;
  return new CodedrillError(Code.InvalidArgument, message);
}
