import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import writeFileAtomic from "write-file-atomic";
import * as z from "zod";
import { Code, CodedrillError, oneLine } from "../core/errors.js";
import { ECOSYSTEMS } from "../environments/audit/dependencies/versions.js";
import type { Pack } from "../environments/pack.js";
import { checkFileSize, isGzipped, readText } from "./rows.js";

const FORMAT = "codedrill-pack";
const VERSION = 1;

/** A name ends task ids, and so appears in URLs and on command lines. */
export const packName = z
  .string()
  .regex(/^[a-z0-9][a-z0-9_-]{0,63}$/, "must be 1 to 64 lower-case letters, digits, _ or -");

const functionRow = z.strictObject({
  id: z.string().min(1),
  description: z.string(),
  entryPoint: z.string().min(1),
  code: z.string(),
  calls: z.array(z.string()).min(1),
  check: z.string().exactOptional(),
  buggyCode: z.string().exactOptional(),
  issues: z.array(z.string()).exactOptional(),
});

const advisoryRow = z.strictObject({
  id: z.string().min(1),
  ecosystem: z.enum(ECOSYSTEMS),
  package: z.string().min(1),
  summary: z.string(),
  ranges: z.array(z.partialRecord(z.enum(["introduced", "fixed", "lastAffected"]), z.string())),
  pins: z.array(z.string()).min(2),
});

const content = z.discriminatedUnion("kind", [
  packOf("functions", functionRow),
  packOf("advisories", advisoryRow),
]);

const header = z.looseObject({ format: z.literal(FORMAT), version: z.int().min(1) });

type WithoutDigest<P> = P extends Pack ? Omit<P, "digest"> : never;
/** A pack before it is written. */
export type PackContent = WithoutDigest<Pack>;

export async function readPack(path: string): Promise<Pack> {
  const file = header.safeParse(parseJson(await readText(path)));
  if (!file.success) {
    throw refusal(path, 'is not a pack, or is cut short; make one with "codedrill import"');
  }
  const { version, digest } = file.data;
  if (version > VERSION) {
    const reads = `this codedrill reads up to version ${VERSION}; upgrade codedrill`;
    throw refusal(path, `is a pack of format version ${version}, and ${reads}`);
  }
  const pack = validate(path, file.data);
  if (digest !== digestOf(pack)) {
    throw refusal(
      path,
      "was changed after it was imported, so its rows are unchecked; import it again",
    );
  }
  return { ...pack, digest };
}

/** Replaces `path` in one step, so that a failure leaves whatever was there. */
export async function writePack(path: string, pack: PackContent): Promise<Pack> {
  const valid = validate(path, pack);
  const digest = digestOf(valid);
  const file = { format: FORMAT, version: VERSION, digest, ...valid };
  const bytes = Buffer.from(`${JSON.stringify(file, null, 1)}\n`);
  checkFileSize(path, bytes.length);
  await writeFileAtomic(path, isGzipped(path) ? gzipSync(bytes) : bytes);
  return { ...valid, digest };
}

function packOf<Kind extends string, Row extends z.ZodType>(kind: Kind, row: Row) {
  return z.object({
    kind: z.literal(kind),
    name: packName,
    train: z.array(row).min(1),
    test: z.array(row),
  });
}

function validate(path: string, pack: unknown): PackContent {
  const { data, error } = content.safeParse(pack);
  if (data) return data;
  const [issue] = error.issues;
  throw refusal(path, oneLine(`is not a valid pack: ${issue?.path.join(".")}: ${issue?.message}`));
}

/** Part of the format: of compact JSON with sorted keys, so that no change of layout alters it. */
function digestOf({ kind, name, train, test }: PackContent): string {
  const sortKeys = (_: string, value: unknown) =>
    value instanceof Object && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return createHash("sha256")
    .update(JSON.stringify([kind, name, train, test], sortKeys))
    .digest("hex");
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function refusal(path: string, reason: string): CodedrillError {
  return new CodedrillError(Code.InvalidArgument, `${path} ${reason}`);
}
