import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { packagePath } from "../../../core/package-path.js";

/** Values for `%name%` placeholders. */
export type Words = Readonly<Record<string, string>>;

/** How a template's two switches, `<<x:a~b>>` and `<<y:a~b>>`, are set. */
export interface Switches {
  readonly x: 0 | 1;
  readonly y: 0 | 1;
}

/** One `--- role` part of a template, ready to fill in. */
export interface Section {
  /** The file that it belongs to. */
  readonly role: string;
  /** Literal text at even positions, placeholder names at odd ones. */
  readonly parts: readonly string[];
  readonly lineCount: number;
  /** Offsets of the lines that hold more than closing brackets. */
  readonly codeLines: readonly number[];
  /** Offset of the line that ends in the main-line mark, or -1. */
  readonly mainLine: number;
  /** A bit for each of the language's library names that it uses. */
  readonly libraries: number;
  /** Roles of the service's own modules that it calls. */
  readonly modules: readonly string[];
}

const MAIN_MARK = " @@";

export function contentPath(...parts: string[]): string {
  return packagePath("content", "audit", "services", ...parts);
}

/** A template is a YAML header, which may be empty, and then its sections. */
export function readTemplate(path: string): { header: unknown; body: string } {
  const text = readFileSync(contentPath(path), "utf8").replaceAll("\r\n", "\n");
  const start = text.search(/^--- /m);
  return { header: parse(text.slice(0, start)) ?? {}, body: text.slice(start) };
}

/** Settles the switches and the header's own words; other placeholders wait for `fill`. */
export function specialise(body: string, words: Words, switches: Switches): string {
  return body
    .replace(/<<([xy]):(.*?)~(.*?)>>/gs, (_, name: "x" | "y", first, second) =>
      switches[name] === 0 ? first : second,
    )
    .replace(/%(\w+)%/g, (placeholder, name) => words[name] ?? placeholder);
}

export function compileSections(body: string, libraries: readonly RegExp[]): Section[] {
  return body
    .split(/^--- /m)
    .slice(1)
    .map((chunk) => {
      const [role = "", ...lines] = chunk.trimEnd().split("\n");
      const text = `${lines.join("\n").replace(MAIN_MARK, "")}\n`;
      return {
        role,
        parts: text.split(/%(\w+)%/),
        lineCount: lines.length,
        codeLines: lines.flatMap((line, offset) => (/\w/.test(line) ? [offset] : [])),
        mainLine: lines.findIndex((line) => line.endsWith(MAIN_MARK)),
        libraries: libraries.reduce((bits, use, at) => bits | (use.test(text) ? 1 << at : 0), 0),
        modules: [...new Set(text.match(/(?<=%)\w+(?=%\.\S)/g))],
      };
    });
}

/** A placeholder takes its value from the first of the scopes that has one. */
export function fill({ parts }: Section, scopes: readonly Words[]): string {
  let text = parts[0] as string;
  for (let at = 1; at < parts.length; at += 2) {
    text += lookUp(parts[at] as string, scopes) + parts[at + 1];
  }
  return text;
}

function lookUp(name: string, scopes: readonly Words[]): string {
  for (const scope of scopes) {
    const value = scope[name];
    if (value !== undefined) return value;
  }
  throw new RangeError(`a service template uses %${name}%, which has no value`);
}
