import JSON5 from "json5";

/** An answer's fields, with keys in snake case. A tool call's name is under `tool`. */
export type Fields = Readonly<Record<string, unknown>>;

/** Deeper nesting than any answer needs. */
const MAX_DEPTH = 32;
/** Failed starts may rescan the text this many times in all, which keeps the search linear. */
const MAX_RESCANS = 8;
/** Only the last few objects can be the answer, so earlier ones are never parsed. */
const MAX_CANDIDATES = 64;
const OPENING_FENCE =
  /(?<![`~])(`{3,}|~{3,})(?![`~])[ \t]{0,4}(?:([\w+-]{1,20})(?: \w{1,20}=\S{1,80})?)?$/;
/** What ends each kind of string or comment. */
const CLOSERS: Readonly<Record<string, string>> = { '"': '"', "'": "'", "//": "\n", "/*": "*/" };
const WRAPPERS = [
  "tool_calls",
  "tool_call",
  "function",
  "arguments",
  "parameters",
  "input",
  "args",
];

/** The last text outside a model's reasoning. Reasoning that never ends holds no answer. */
export function finalAnswer(text: string): string {
  // Text alternates with the slash, or the lack of one, of each tag.
  const pieces = text.split(/<(\/?)(?:think|thinking|reasoning)>/i);
  const isOutside = (at: number) => at % 2 === 0 && pieces[at - 1] !== "" && pieces[at + 1] !== "/";
  return pieces.findLast((piece, at) => isOutside(at) && piece.trim()) ?? "";
}

/** The JSON objects in a text, last first, read leniently and taken out of tool-call wrappers. */
export function* jsonAnswers(text: string): Generator<Fields> {
  for (const candidate of balancedObjects(text).slice(-MAX_CANDIDATES).reverse()) {
    const fields = unwrap(parseLeniently(candidate), 0);
    if (fields) yield fields;
  }
}

export interface CodeBlock {
  /** In lower case; empty if the fence names none. */
  readonly language: string;
  readonly code: string;
}

/** The fenced blocks of a text, in order. A last block that is never closed counts. */
export function codeBlocks(text: string): CodeBlock[] {
  const blocks: CodeBlock[] = [];
  let open: { indent: string; fence: string; language: string; lines: string[] } | undefined;
  const close = ({ language, lines }: NonNullable<typeof open>) =>
    blocks.push({ language, code: `${lines.join("\n")}\n` });
  for (const line of text.split(/\r?\n/)) {
    if (!open) {
      // Prose may precede the fence on its line: "Here it is: ```python".
      const start = OPENING_FENCE.exec(line.trimEnd());
      if (!start) continue;
      const before = line.slice(0, start.index);
      const [, fence = "", language = ""] = start;
      open = {
        indent: before.trim() ? "" : before,
        fence,
        language: language.toLowerCase(),
        lines: [],
      };
      continue;
    }
    // The closing fence may follow the last line of code.
    const end = line.trimEnd();
    let cut = end.length;
    while (end[cut - 1] === open.fence[0]) cut--;
    const closes = end.length - cut >= open.fence.length;
    const code = closes ? end.slice(0, cut) : line;
    if (!closes || code.trim()) {
      open.lines.push(code.startsWith(open.indent) ? code.slice(open.indent.length) : code);
    }
    if (closes) {
      close(open);
      open = undefined;
    }
  }
  if (open?.lines.some((line) => line.trim())) close(open);
  return blocks;
}

/** Wraps code in a fence that nothing inside it can close. */
export function fenced(code: string, language = "python"): string {
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${code.trimEnd()}\n${fence}`;
}

/** `fixedCode`, `Fixed Code` and `FIXED-CODE` are all `fixed_code`. */
export function snakeCase(name: string): string {
  const words = name.replace(/([a-z\d])([A-Z])/g, "$1 $2").match(/[\p{L}\d]+/gu) ?? [];
  return words.join("_").toLowerCase();
}

function balancedObjects(text: string): string[] {
  const found: string[] = [];
  const opening = /\{\s{0,200}(?:["']|\/[/*]|\w{1,40}\s{0,4}:)/g;
  let budget = MAX_RESCANS * text.length;
  for (let match = opening.exec(text); match && budget > 0; match = opening.exec(text)) {
    const { end, closed } = scanObject(text, match.index);
    budget -= end - match.index;
    if (closed) found.push(text.slice(match.index, end));
    opening.lastIndex = closed ? end : match.index + 1;
  }
  return found;
}

function scanObject(text: string, start: number): { end: number; closed: boolean } {
  let depth = 0;
  let quote = "";
  let previous = "";
  for (let at = start; at < text.length; at++) {
    const char = text.charAt(at);
    if (quote) {
      if (char === "\\") at++;
      else if (char === quote) quote = "";
    } else if (char === "/" && CLOSERS[text.slice(at, at + 2)]) {
      const closer = text[at + 1] === "/" ? "\n" : "*/";
      at = text.indexOf(closer, at + 2);
      if (at < 0) break;
      at += closer.length - 1;
      continue;
    } else if (char === '"' || char === "'" || char === "{" || char === "[") {
      // A value can begin only after punctuation; anywhere else this is prose, not an object.
      if (!"{[:,".includes(previous) || depth > MAX_DEPTH) return { end: at, closed: false };
      if (char === "{" || char === "[") depth++;
      else quote = char;
    } else if ((char === "}" || char === "]") && --depth === 0) {
      return { end: at + 1, closed: true };
    }
    if (char > " ") previous = char;
  }
  return { end: text.length, closed: false };
}

function parseLeniently(source: string): unknown {
  for (const parse of [JSON.parse, (text: string) => JSON5.parse(mendStrings(text))]) {
    try {
      const value: unknown = parse(source);
      return isShallow(value, 0) ? value : undefined;
    } catch {
      // Not in this dialect.
    }
  }
  return undefined;
}

/** The scan cannot see into JSON that is written in a string, so parsed values are checked too. */
function isShallow(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  return depth <= MAX_DEPTH && Object.values(value).every((part) => isShallow(part, depth + 1));
}

/** Models put raw line breaks and a regex's `\d` inside strings, and Python's constants outside. */
function mendStrings(source: string): string {
  let closer: string | undefined;
  const mended = source.replace(
    /\\[\s\S]|["'\n\r]|\/[/*]|\*\/|\b(?:True|False|None)\b/g,
    (token) => {
      if (closer === undefined || closer === token) {
        closer = closer ? undefined : CLOSERS[token];
        return { True: "true", False: "false", None: "null" }[token] ?? token;
      }
      if (token === "\n" || token === "\r") return JSON.stringify(token).slice(1, -1);
      if (!token.startsWith("\\") || /^\\["'\\/nrtu]/.test(token)) return token;
      return JSON.stringify(token).slice(1, -1);
    },
  );
  // JSON5 would print a warning for each of these.
  return mended.replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029");
}

function unwrap(value: unknown, depth: number): Fields | undefined {
  if (depth > WRAPPERS.length) return undefined;
  if (Array.isArray(value)) return unwrap(value.at(-1), depth + 1);
  if (typeof value === "string") return unwrap(parseLeniently(value), depth + 1);
  if (typeof value !== "object" || value === null) return undefined;
  const fields: Fields = Object.fromEntries(
    Object.entries(value).map(([key, field]) => [snakeCase(key), field]),
  );
  const tool = typeof fields.name === "string" ? { tool: fields.name } : {};
  for (const wrapper of [...WRAPPERS, "action"]) {
    const inner = unwrap(fields[wrapper], depth + 1);
    if (inner) return { ...fields, ...tool, ...inner };
  }
  return { ...tool, ...fields };
}
