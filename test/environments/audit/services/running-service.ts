import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import {
  closeSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import jwt from "jsonwebtoken";
import sqlite from "node-sqlite3-wasm";
import { packagePath } from "../../../../src/core/package-path.js";
import { Random } from "../../../../src/core/random.js";
import type { Language } from "../../../../src/environments/audit/services/dialect.js";
import type { ServicePlan } from "../../../../src/environments/audit/services/plan.js";
import { renderService } from "../../../../src/environments/audit/services/render.js";
import { python } from "../../../support/python.js";

export const [ALICE, BOB] = [1, 2];

/** Text that shows where a reply came from. */
export const MARKER = {
  alice: "marker-of-alice",
  bob: "marker-of-bob",
  listed: "marker-listed",
  private: "marker-private",
  partner: "marker-partner",
  stranger: "marker-stranger",
};

/** The rows of every table, by id. The spare ones may be overwritten. */
export const ROW = { alice: 1, bob: 2, listed: 3, aliceSpare: 4, bobSpare: 5 };

export interface Call {
  method?: "GET" | "POST";
  /** Alice if unset; nobody if null. */
  user?: number | null;
  scopes?: readonly string[];
  headers?: Record<string, string>;
  body?: string | Uint8Array<ArrayBuffer>;
}

export interface Reply {
  status: number;
  text: string;
  headers: Headers;
}

export interface RunningService {
  readonly files: ReadonlyMap<string, string>;
  /** A listener of the test's own that the service has no business calling. */
  readonly strangerUrl: string;
  /** The text of every reply so far. */
  readonly replies: string[];
  call(path: string, call?: Call): Promise<Reply>;
  log(): string;
}

export type Host = Awaited<ReturnType<typeof startHost>>;

/** A process that serves services of one language from a temporary folder. */
export async function startHost(language: Language) {
  const home = mkdtempSync(join(tmpdir(), "codedrill-services-"));
  const logPath = join(home, "log");
  const logFile = openSync(logPath, "a");
  const log = () => readFileSync(logPath, "utf8");
  const [partner, stranger] = await Promise.all([listen(MARKER.partner), listen(MARKER.stranger)]);
  const [program, script] =
    language === "python" ? [python, "host.py"] : [process.execPath, "host.cjs"];
  const child = spawn(program, [join(import.meta.dirname, script)], {
    cwd: home,
    env: { PATH: process.env.PATH, NODE_PATH: packagePath("node_modules") },
    stdio: ["pipe", "pipe", logFile],
  });
  const exited = once(child, "exit");
  const ports = createInterface({ input: child.stdout as Readable })[Symbol.asyncIterator]();

  async function serve(plan: ServicePlan): Promise<RunningService> {
    const { files } = renderService(plan, new Random(plan.sites.length));
    const folder = mkdtempSync(join(home, "service-"));
    for (const [path, text] of files) save(join(folder, path), text);
    const env = {
      ...secretsFor(files),
      DATABASE_PATH: join(folder, "data.sqlite"),
      STORAGE_DIR: join(folder, "storage"),
      PARTNER_URL: partner.url,
    } as Record<string, string>;
    child.stdin?.write(`${JSON.stringify({ folder, root: plan.root, env })}\n`);
    const { value: port, done } = await ports.next();
    if (done) throw new Error(`the service did not start:\n${log().slice(-2000)}`);
    seed(plan, folder);
    const replies: string[] = [];
    async function call(path: string, { user = ALICE, scopes = [], ...init }: Call = {}) {
      const claims = { sub: `${user}`, aud: plan.words.name, scope: scopes.join(" ") };
      const token = jwt.sign(claims, env.SESSION_KEY ?? "", { expiresIn: "1h" });
      const response = await fetch(`http://127.0.0.1:${port}${path}`, {
        ...init,
        headers: { ...(user !== null && { Authorization: `Bearer ${token}` }), ...init.headers },
        redirect: "manual",
      });
      const text = await response.text();
      replies.push(text);
      return { status: response.status, text, headers: response.headers };
    }
    return { files, strangerUrl: stranger.url, replies, call, log };
  }

  async function stop(): Promise<void> {
    child.kill();
    await exited;
    for (const { server } of [partner, stranger]) server.close().closeAllConnections();
    closeSync(logFile);
    rmSync(home, { recursive: true });
  }

  return { serve, stop };
}

async function listen(marker: string) {
  const server = createServer((_, response) => response.end(marker)).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/` };
}

function save(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** A fresh random value for each variable that the service reads from its environment. */
function secretsFor(files: ReadonlyMap<string, string>): Record<string, string> {
  const names = [...files.values()].join().match(/(?<=environ\["|required\(")\w+/g) ?? [];
  return Object.fromEntries(names.map((name) => [name, randomBytes(24).toString("hex")]));
}

function seed({ resources, words }: ServicePlan, folder: string): void {
  const database = new sqlite.Database(join(folder, "data.sqlite"));
  database.exec("BEGIN");
  for (const { items } of resources) {
    const sql = `INSERT INTO ${items} (id, owner_id, title, status, ${words.private}) VALUES (?, ?, ?, ?, ?)`;
    database.run(sql, [ROW.alice, ALICE, MARKER.alice, "open", MARKER.private]);
    database.run(sql, [ROW.bob, BOB, MARKER.bob, "open", MARKER.private]);
    database.run(sql, [ROW.listed, BOB, MARKER.listed, "listed", MARKER.private]);
    database.run(sql, [ROW.aliceSpare, ALICE, "spare", "closed", MARKER.private]);
    database.run(sql, [ROW.bobSpare, BOB, "spare", "closed", MARKER.private]);
  }
  database.exec("COMMIT");
  database.close();
  save(join(folder, "storage", `${ALICE}`, "reports", "summary.txt"), MARKER.alice);
  save(join(folder, "storage", `${BOB}`, "reports", "summary.txt"), MARKER.bob);
}
