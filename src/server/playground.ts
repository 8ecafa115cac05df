import { createHash, randomBytes } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import type { OutgoingHttpHeaders, ServerResponse } from "node:http";
import { extname } from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { Code, CodedrillError } from "../core/errors.js";
import { packagePath } from "../core/package-path.js";
import type { HttpRequest, HttpResponse } from "./context.js";
import { pathAndQuery } from "./http-json.js";

const FILES_PATH = "/playground/";
const TYPES: Readonly<Record<string, string>> = {
  ".css": "text/css; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
  ".woff2": "font/woff2",
};

interface BuiltFile {
  readonly type: string;
  readonly etag: string;
  readonly plain: Buffer;
  readonly zipped: Buffer;
}

let built: Promise<{ page: string; files: Map<string, BuiltFile> }> | undefined;

/** Returns false, having done nothing, unless a browser asks for the page or one of its files. */
export async function servePlayground(
  request: HttpRequest,
  response: HttpResponse,
  hasToken: boolean,
): Promise<boolean> {
  if (request.method !== "GET" && request.method !== "HEAD") return false;
  const [path] = pathAndQuery(request);
  // Other clients get JSON at the same address, and no cache may mix the two up.
  if (path === "/") response.setHeader("vary", "accept");
  const wantsPage = path === "/" && accepts(request.headers.accept, "text/html");
  if (!wantsPage && !path.startsWith(FILES_PATH)) return false;

  built ??= readBuild();
  const { page, files } = await built;
  if (wantsPage) {
    sendPage(response, page, hasToken);
    return true;
  }
  // A path is only ever a key of the map, so none can leave the folder.
  const file = files.get(path.slice(FILES_PATH.length));
  if (file) sendFile(request, response, file);
  return file !== undefined;
}

function sendPage(response: HttpResponse, page: string, hasToken: boolean): void {
  // The editor adds a style element, which the nonce admits.
  const nonce = randomBytes(16).toString("base64");
  const policy = [
    "default-src 'none'",
    "script-src 'self'",
    `style-src 'self' 'nonce-${nonce}'`,
    // Chromium styles the text that replaces a selection in the editor.
    "style-src-attr 'unsafe-inline'",
    "connect-src 'self'",
    "font-src 'self'",
    "img-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  const html = page.replace("{{nonce}}", nonce).replace("{{token}}", String(hasToken));
  send(response, 200, Buffer.from(html), {
    "content-type": "text/html; charset=utf-8",
    "content-security-policy": policy.join("; "),
    "cache-control": "no-store",
  });
}

function sendFile({ headers }: HttpRequest, response: HttpResponse, file: BuiltFile): void {
  const caching = { etag: file.etag, "cache-control": "no-cache", vary: "accept-encoding" };
  const zip = accepts(String(headers["accept-encoding"]), "gzip");
  if (headers["if-none-match"] === file.etag) send(response, 304, undefined, caching);
  else {
    send(response, 200, zip ? file.zipped : file.plain, {
      ...caching,
      "content-type": file.type,
      ...(zip && { "content-encoding": "gzip" }),
    });
  }
}

function send(
  response: HttpResponse,
  status: number,
  body: Buffer | undefined,
  headers: OutgoingHttpHeaders,
): void {
  const length = body && { "content-length": body.length };
  (response as ServerResponse)
    .writeHead(status, { ...headers, ...length, "x-content-type-options": "nosniff" })
    .end(body);
}

/** Whether a header's list names `value` itself, with a weight above zero. */
function accepts(header: string | undefined, value: string): boolean {
  return (header ?? "").split(",").some((entry) => {
    const [name, ...parameters] = entry.split(";").map((part) => part.trim().toLowerCase());
    return name === value && !parameters.some((parameter) => /^q=0(?:\.0*)?$/.test(parameter));
  });
}

async function readBuild() {
  const read = (name: string) => readFile(packagePath("dist", "web", name));
  try {
    const files = new Map<string, BuiltFile>();
    for (const name of await readdir(packagePath("dist", "web"))) {
      const type = TYPES[extname(name)];
      if (!type) continue;
      const plain = await read(name);
      const etag = `W/"${createHash("sha256").update(plain).digest("base64url")}"`;
      files.set(name, { type, etag, plain, zipped: await promisify(gzip)(plain) });
    }
    return { page: String(await read("index.html")), files };
  } catch (cause) {
    built = undefined;
    const message = 'the playground is not built; run "npm run build"';
    throw new CodedrillError(Code.Unavailable, message, { cause });
  }
}
