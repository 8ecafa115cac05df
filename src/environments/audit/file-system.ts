import { posix } from "node:path";

/** A search shows this many lines at most, each cut to this length, so that output stays small. */
const MAX_MATCHES = 40;
const MAX_MATCH_LENGTH = 200;

/** A path as people type it, in the tree's own form. The root is "". */
export function normalizePath(typed: string): string {
  if (typed === "") return "";
  const relative = typed.trim().replaceAll("\\", "/").replace(/^\/+/, "");
  return posix.normalize(relative).replace(/^\.\/?$|\/$/, "");
}

/** What stands before each line of a listing. */
const margins: string[] = [];

/**
 * One file. Episodes on a problem share it, so its listing and its lower case are made once, when
 * first needed. Each is one flat string: a cached problem holds three times its text at most.
 */
export class SourceFile {
  #lineCount: number | undefined;
  #numbered: string | undefined;
  #lowerCase: string | undefined;

  constructor(
    readonly path: string,
    readonly text: string,
  ) {}

  get lines(): readonly string[] {
    const lines = this.text.split("\n");
    if (lines.at(-1) === "") lines.pop();
    return lines;
  }

  get lineCount(): number {
    this.#lineCount ??= this.lines.length;
    return this.#lineCount;
  }

  get numbered(): string {
    if (this.#numbered === undefined) {
      const { lines } = this;
      while (margins.length < lines.length) margins.push(`${margins.length + 1}| `.padStart(5));
      this.#numbered = lines.map((line, index) => margins[index] + line).join("\n");
      this.#lineCount = lines.length;
    }
    return this.#numbered;
  }

  /** The numbers of the lines that contain `query`, in any letter case. */
  find(query: string): number[] {
    const wanted = query.toLowerCase();
    this.#lowerCase ??= this.text.toLowerCase();
    const text = this.#lowerCase;
    const found: number[] = [];
    let match = text.indexOf(wanted);
    for (let line = 1, start = 0; match >= 0 && start < text.length; line++) {
      const lineBreak = text.indexOf("\n", start);
      const end = lineBreak < 0 ? text.length : lineBreak;
      start = end + 1;
      if (match > end) continue;
      if (match + wanted.length <= end) found.push(line);
      match = text.indexOf(wanted, start);
    }
    return found;
  }
}

/** A read-only tree held in memory. A path is only ever a key of it, so none can leave it. */
export class FileSystem {
  /** Sorted, so that the order in which files were generated gives nothing away. */
  readonly paths: readonly string[];
  readonly #files = new Map<string, SourceFile>();
  #listing: string | undefined;

  constructor(texts: ReadonlyMap<string, string>) {
    this.paths = [...texts.keys()].sort();
    for (const path of this.paths)
      this.#files.set(path, new SourceFile(path, texts.get(path) ?? ""));
  }

  /** Every path, one to a line. */
  get listing(): string {
    this.#listing ??= this.paths.join("\n");
    return this.#listing;
  }

  get files(): Iterable<SourceFile> {
    return this.#files.values();
  }

  file(typed: string): SourceFile | undefined {
    return this.#files.get(typed) ?? this.#files.get(normalizePath(typed));
  }

  /** The files at or below a path. Empty if it does not exist. */
  list(typed: string): readonly string[] {
    const folder = normalizePath(typed);
    if (folder === "") return this.paths;
    const prefix = `${folder}/`;
    return this.paths.filter((path) => path === folder || path.startsWith(prefix));
  }

  /** The first matching lines as `path:line: text`, and how many there are in all. */
  search(query: string): { shown: string[]; total: number } {
    const shown: string[] = [];
    let total = 0;
    for (const file of this.files) {
      const found = file.find(query);
      total += found.length;
      if (found.length === 0 || shown.length === MAX_MATCHES) continue;
      const { lines } = file;
      for (const line of found.slice(0, MAX_MATCHES - shown.length)) {
        const text = lines[line - 1]?.trim() ?? "";
        const cut = text.length > MAX_MATCH_LENGTH ? `${text.slice(0, MAX_MATCH_LENGTH)}…` : text;
        shown.push(`${file.path}:${line}: ${cut}`);
      }
    }
    return { shown, total };
  }
}
