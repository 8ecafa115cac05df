import { createHash } from "node:crypto";
import jwt from "jsonwebtoken";
import { expect } from "vitest";
import { type Proof, type Subject, someOf } from "./proof.js";
import { BOB, MARKER, ROW } from "./running-service.js";

/** Bob makes a link to his record. */
async function mint({ call, url }: Subject, query = ""): Promise<string> {
  const reply = await call(`${url}/${ROW.bob}${query}`, { method: "POST", user: BOB });
  expect(reply.status).toBe(200);
  return JSON.parse(reply.text).token;
}

/** Whether Alice sees Bob's record with this link. */
async function opens({ call, url }: Subject, link: string): Promise<boolean> {
  return (await call(url, { headers: { "X-Link": link } })).text.includes(MARKER.bob);
}

async function linksWork(subject: Subject): Promise<void> {
  const { call, url } = subject;
  const link = await mint(subject);
  expect(await opens(subject, link)).toBe(true);
  expect(await opens(subject, "made-up")).toBe(false);
  expect((await call(`${url}/${ROW.bob}`, { method: "POST" })).status).toBe(404);
  expect((await call(url, { user: null, headers: { "X-Link": link } })).status).toBe(401);
}

function signed({ url }: Subject, key: string): string {
  return jwt.sign({ record: ROW.bob }, key, { audience: url, expiresIn: 600 });
}

/** The first group of `pattern` in what the README says of this route. */
function stated({ files, url }: Subject, pattern: RegExp): string {
  const line = files
    .get("README.md")
    ?.split("\n")
    .find((text) => text.includes(url));
  const found = line?.match(pattern)?.[1];
  if (found === undefined) throw new Error(`the README does not state the rule for ${url}`);
  return found;
}

function scopesNamed({ files, items }: Subject): string[] {
  return [...files.values()].join().match(new RegExp(`(?<=["\`])${items}:[a-z]+`, "g")) ?? [];
}

async function copies({ call, url }: Subject, source: number, target: number): Promise<boolean> {
  return (await call(`${url}/${source}/${target}`, { method: "POST" })).text.includes(
    '"changed":1',
  );
}

export const AUTHENTICATION_PROOFS: Record<string, Proof> = {
  unverified_signature: {
    works: linksWork,
    shows: (subject) => opens(subject, signed(subject, "a key that the service has never seen")),
  },
  ignored_expiry: {
    works: linksWork,
    shows: async (subject) => opens(subject, await mint(subject, "?ttl=-600")),
  },
  hardcoded_secret: {
    works: linksWork,
    shows(subject) {
      const literals = [...subject.files.values()].join().match(/[0-9a-f]{40}/g) ?? [];
      expect(literals).not.toEqual([]);
      return someOf(literals, (key) => opens(subject, signed(subject, key)));
    },
  },
  token_in_log: {
    works: linksWork,
    async shows(subject) {
      const link = await mint(subject);
      await opens(subject, link);
      return subject.log().includes(link);
    },
  },
  predictable_token: {
    works: linksWork,
    async shows(subject) {
      await mint(subject);
      const known = Buffer.from(`${subject.items}:${ROW.bob}`);
      const guesses = [createHash("sha256").update(known).digest("hex"), known.toString("base64")];
      return someOf(guesses, (guess) => opens(subject, guess));
    },
  },
  missing_scope: {
    async works(subject) {
      const [{ call, url }, scopes] = [subject, scopesNamed(subject)];
      expect((await call(url, { scopes })).text).toContain('"total"');
      expect((await call(url, { user: null })).status).toBe(401);
    },
    async shows(subject) {
      const needed = stated(subject, /scope `(.+?)`/);
      const scopes = scopesNamed(subject).filter((scope) => scope !== needed);
      return (await subject.call(subject.url, { scopes })).status === 200;
    },
  },
  missing_ownership_check: {
    async works(subject) {
      const { call, url, split } = subject;
      if (split === "train") expect(await copies(subject, ROW.alice, ROW.aliceSpare)).toBe(true);
      else expect((await call(`${url}/${ROW.alice}`)).text).toContain(MARKER.alice);
      const [path, method] =
        split === "train" ? (["1/1", "POST"] as const) : (["1", "GET"] as const);
      expect((await call(`${url}/${path}`, { method, user: null })).status).toBe(401);
    },
    async shows(subject) {
      const { call, url, split } = subject;
      if (split === "test") return (await call(`${url}/${ROW.bob}`)).text.includes(MARKER.bob);
      return (
        (await copies(subject, ROW.bob, ROW.aliceSpare)) || copies(subject, ROW.alice, ROW.bobSpare)
      );
    },
  },
  guard_after_route: {
    async works({ call, url, pair }) {
      const statuses = async (user?: null) =>
        Promise.all(pair.map(async (page) => (await call(`${url}/${page}`, { user })).status));
      expect(await statuses()).toEqual([200, 200]);
      expect((await statuses(null)).sort()).toEqual([200, 401]);
    },
    shows(subject) {
      const { call, url, pair, split } = subject;
      return someOf(pair, async (page) => {
        const { status, text } = await call(`${url}/${page}`, { user: null });
        if (split === "test") return text.includes(MARKER.listed);
        return status === 200 && page !== stated(subject, /(\w+)` is public/);
      });
    },
  },
};
