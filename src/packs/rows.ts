import { readFile, stat } from "node:fs/promises";
import { gunzipSync } from "node:zlib";
import type { z } from "zod";
import { Code, CodedrillError, oneLine } from "../core/errors.js";
import { checkLimit } from "../core/limits.js";

/** One file, after gunzip. It is parsed in memory. */
const MAX_FILE_BYTES = 256 * 1024 * 1024;

export interface Row {
  /** Such as `data.jsonl, line 12`. */
  readonly place: string;
  readonly value: unknown;
}

/** The rows of a file of JSON Lines or of one JSON array, gzipped if its name ends in `.gz`. */
export async function readRows(path: string): Promise<Row[]> {
  const text = await readText(path);
  if (text.trimStart().startsWith("[")) {
    const values = attempt(`${path} is not a JSON array`, () => JSON.parse(text) as unknown[]);
    return values.map((value, index) => ({ place: `${path}, row ${index + 1}`, value }));
  }
  return text.split(/\r\n?|\n/).flatMap((line, index) => {
    if (!line.trim()) return [];
    const place = `${path}, line ${index + 1}`;
    const fault = `${place} is not JSON (write one whole object a line, or one array)`;
    return [{ place, value: attempt(fault, () => JSON.parse(line) as unknown) }];
  });
}

/** The row as `schema` reads it, or an error that names the row and the field. */
export function parseRow<T>({ place, value }: Row, schema: z.ZodType<T>): T {
  const result = schema.safeParse(value, {
    error: ({ input, code }) => {
      if (input === undefined) return "missing; is --format right?";
      return input === null || code === "too_small" ? "is empty" : undefined;
    },
  });
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const field = issue?.path.length ? `, field "${issue.path.join(".")}"` : "";
  throw new CodedrillError(Code.InvalidArgument, place + oneLine(`${field}: ${issue?.message}`));
}

export async function readText(path: string): Promise<string> {
  const file = await stat(path);
  if (file.isDirectory()) {
    throw new CodedrillError(Code.InvalidArgument, `${path} is a folder; name the files in it`);
  }
  checkFileSize(path, file.size);
  const stored = await readFile(path);
  const bytes = isGzipped(path)
    ? attempt(`${path} is not gzip of at most ${MAX_FILE_BYTES} bytes`, () =>
        gunzipSync(stored, { maxOutputLength: MAX_FILE_BYTES }),
      )
    : stored;
  return attempt(`${path} is not UTF-8 text (a gzipped file's name must end in .gz)`, () =>
    new TextDecoder("utf-8", { fatal: true }).decode(bytes),
  );
}

export function isGzipped(path: string): boolean {
  return /\.gz$/i.test(path);
}

export function checkFileSize(path: string, bytes: number): void {
  checkLimit(`the size of ${path} in bytes`, bytes, MAX_FILE_BYTES);
}

export function attempt<T>(fault: string, read: () => T): T {
  try {
    return read();
  } catch (cause) {
    const message = `${fault}: ${oneLine(CodedrillError.from(cause).message)}`;
    throw new CodedrillError(Code.InvalidArgument, message, { cause });
  }
}
