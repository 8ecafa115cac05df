import { expect, test } from "vitest";
import { serveCounter } from "../support/server.js";

const BROWSER = { accept: "text/html,application/xhtml+xml,*/*;q=0.8" };

test("the root is a page for a client that asks for HTML, and JSON for any other", async () => {
  const { url } = (await serveCounter()).server;
  const typeFor = async (accept: string) => {
    const { headers } = await fetch(url, { headers: { accept } });
    expect(headers.get("vary")).toBe("accept");
    return headers.get("content-type");
  };
  expect(await typeFor(BROWSER.accept)).toBe("text/html; charset=utf-8");
  for (const accept of ["*/*", "application/json", "text/html;q=0, */*"]) {
    expect(await typeFor(accept)).toBe("application/json");
  }
});

test("the page may load nothing from elsewhere, and its nonce is never reused", async () => {
  const { url } = (await serveCounter()).server;
  const nonces = new Set<string | undefined>();
  for (let visit = 0; visit < 2; visit++) {
    const response = await fetch(url, { headers: BROWSER });
    const policy = response.headers.get("content-security-policy") ?? "";
    const nonce = /nonce="(.+?)"/.exec(await response.text())?.[1];
    // A style attribute can fetch only what the other directives allow.
    const directives = policy
      .split("; ")
      .filter((each) => each !== "style-src-attr 'unsafe-inline'");
    const sources = directives.flatMap((directive) => directive.split(" ").slice(1));
    expect(policy).toContain("default-src 'none'");
    expect(new Set(sources)).toEqual(new Set(["'none'", "'self'", "'script'", `'nonce-${nonce}'`]));
    nonces.add(nonce);
  }
  expect(nonces.size).toBe(2);
});

test("a file is compressed for clients that take it, and not sent again unchanged", async () => {
  const script = `${(await serveCounter()).server.url}/playground/app.js`;
  const zipped = await fetch(script, { headers: { "accept-encoding": "gzip" } });
  const plain = await fetch(script, { headers: { "accept-encoding": "identity" } });
  expect([zipped, plain].map(({ headers }) => headers.get("content-encoding"))).toEqual([
    "gzip",
    null,
  ]);
  expect((await zipped.text()) === (await plain.text())).toBe(true);
  const headers = { "if-none-match": plain.headers.get("etag") ?? "" };
  expect((await fetch(script, { headers })).status).toBe(304);
});

test("only the built files are served, and only with the token", async () => {
  const { url } = (await serveCounter({ token: "secret" })).server;
  const status = async (path: string, authorization = "Bearer secret") =>
    (await fetch(url + path, { method: "HEAD", headers: { ...BROWSER, authorization } })).status;
  for (const path of ["/", "/playground/licenses.txt"]) {
    expect([await status(path), await status(path, "")]).toEqual([200, 401]);
  }
  for (const name of ["", "index.html", "..%2Fsrc%2Findex.js", "constructor"]) {
    expect(await status(`/playground/${name}`)).toBe(404);
  }
});
