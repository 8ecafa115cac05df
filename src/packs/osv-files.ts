import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { parseAllDocuments } from "yaml";
import { Code, CodedrillError } from "../core/errors.js";
import { attempt, type Row, readRows, readText } from "./rows.js";

const RECORD_FILE = /\.(?:jsonl?|ndjson|ya?ml)(?:\.gz)?$/i;
const YAML_FILE = /\.ya?ml(?:\.gz)?$/i;

/** The records in some files and folders, in an order that is the same on every machine. */
export async function* readRecords(paths: readonly string[]): AsyncGenerator<Row> {
  for (const path of paths) {
    const files = (await stat(path)).isDirectory() ? await recordFiles(path) : [path];
    if (files.length === 0) {
      const message = `${path} holds no .json, .jsonl or .yaml file; name a folder of OSV records`;
      throw new CodedrillError(Code.InvalidArgument, message);
    }
    for (const file of files) yield* (await readFile(file)).flatMap(unwrap);
  }
}

/** Hidden entries, such as the .github folder of a cloned database, hold no records. */
async function recordFiles(folder: string): Promise<string[]> {
  const files: string[] = [];
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.name.startsWith(".")) continue;
    const path = join(folder, entry.name);
    if (entry.isDirectory()) for (const file of await recordFiles(path)) files.push(file);
    else if (RECORD_FILE.test(entry.name)) files.push(path);
  }
  return files.sort();
}

async function readFile(path: string): Promise<Row[]> {
  const text = await readText(path);
  if (text.trim() === "") {
    throw new CodedrillError(Code.InvalidArgument, `${path} is empty; fetch it again or remove it`);
  }
  if (YAML_FILE.test(path)) return attempt(`${path} is not YAML`, () => yamlRows(path, text));
  // One indented record opens with a line that is not a whole object; JSON Lines never does.
  const firstLine =
    text
      .trimStart()
      .split(/[\r\n]/, 1)[0]
      ?.trimEnd() ?? "";
  if (!firstLine.startsWith("{") || firstLine.endsWith("}")) return readRows(path);
  const fault = `${path} is neither one JSON record nor one record a line`;
  return [{ place: path, value: attempt(fault, () => JSON.parse(text) as unknown) }];
}

/** Every value is read as text, so that an unquoted version 1.10 does not become 1.1. */
function yamlRows(path: string, text: string): Row[] {
  const documents = parseAllDocuments(text.replace(/\r\n?/g, "\n"), { schema: "failsafe" });
  return documents.flatMap((document, index) => {
    if (document.errors[0]) throw new Error(document.errors[0].message.split(":\n")[0]);
    const value: unknown = document.toJS();
    const place = documents.length > 1 ? `${path}, document ${index + 1}` : path;
    return value ? [{ place, value }] : [];
  });
}

/** A list of records, bare or under `vulns` as the OSV API returns it. */
function unwrap({ place, value }: Row): Row[] {
  const list = value instanceof Object && "vulns" in value ? value.vulns : value;
  if (!Array.isArray(list)) return [{ place, value }];
  return list.map((record, index) => ({ place: `${place}, record ${index + 1}`, value: record }));
}
