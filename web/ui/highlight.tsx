import type { Parser } from "@lezer/common";
import { highlightCode, tagHighlighter, tags } from "@lezer/highlight";
import { parser as javascript } from "@lezer/javascript";
import { parser as python } from "@lezer/python";
import { parser as yaml } from "@lezer/yaml";
import type { ComponentChild } from "preact";

/** Longer text is shown plain, so that nothing a model writes can stall the page. */
const MAX_HIGHLIGHTED_LENGTH = 50_000;

/** By file extension or fence name. */
const PARSERS = new Map<string, Parser>([
  ["py", python],
  ["python", python],
  // Our shell scripts are mostly quoted strings and JSON, which Python's grammar reads as well.
  ["shell", python],
  ["js", javascript],
  ["json", javascript.configure({ top: "SingleExpression" })],
  ["yaml", yaml],
  ["yml", yaml],
]);

/** Shared with the editor, so that code looks the same in both. */
export const highlighter = tagHighlighter([
  { tag: tags.keyword, class: "keyword" },
  { tag: [tags.string, tags.regexp, tags.escape], class: "string" },
  { tag: [tags.number, tags.bool, tags.null], class: "literal" },
  { tag: tags.comment, class: "comment" },
  {
    tag: [
      tags.function(tags.variableName),
      tags.function(tags.definition(tags.variableName)),
      tags.function(tags.propertyName),
      tags.definition(tags.propertyName),
      tags.className,
    ],
    class: "callable",
  },
]);

/** Columns of one line. */
export interface Range {
  readonly from: number;
  readonly to: number;
}

/** The pieces of each line, with that line's `marks` picked out. An unknown language stays plain. */
export function highlightLines(
  code: string,
  language: string,
  marks: readonly (readonly Range[] | undefined)[] = [],
): ComponentChild[][] {
  const parser = PARSERS.get(language);
  if (!parser || code.length > MAX_HIGHLIGHTED_LENGTH) {
    return code.split("\n").map((line) => [line]);
  }
  const lines: ComponentChild[][] = [[]];
  let column = 0;
  highlightCode(
    code,
    parser.parse(code),
    highlighter,
    (text, style) => {
      const pieces = marked(text, column, marks[lines.length - 1] ?? []);
      lines.at(-1)?.push(style ? <span class={style}>{pieces}</span> : pieces);
      column += text.length;
    },
    () => {
      lines.push([]);
      column = 0;
    },
  );
  return lines;
}

function marked(text: string, column: number, ranges: readonly Range[]): ComponentChild[] {
  const pieces: ComponentChild[] = [];
  let end = 0;
  for (const { from, to } of ranges) {
    if (to <= column || from >= column + text.length) continue;
    const start = Math.max(from - column, 0);
    pieces.push(text.slice(end, start), <mark>{text.slice(start, to - column)}</mark>);
    end = to - column;
  }
  return [...pieces, text.slice(end)];
}

/** The same characters as `code`, in colour. */
export function highlight(code: string, language: string): ComponentChild[] {
  return highlightLines(code, language).flatMap((line, index) => (index ? ["\n", ...line] : line));
}
