import { Language, type Node, Parser } from "web-tree-sitter";
import { packagePath } from "../core/package-path.js";

export type { Node };

await Parser.init();
const grammar = packagePath("dist/grammar/tree-sitter-python.wasm");
const parser = new Parser().setLanguage(await Language.load(grammar));

/**
 * Parses Python and hands the root to `read`. The tree is freed on return, so no node may outlive
 * the call. The parser accepts some invalid code, such as bad indentation: the sandbox judges
 * validity. Offsets count UTF-16 units, as JavaScript's strings do.
 */
export function withSyntaxTree<T>(code: string, read: (root: Node) => T): T {
  const tree = parser.parse(code);
  if (!tree) throw new Error("the Python parser has no language");
  try {
    return read(tree.rootNode);
  } finally {
    tree.delete();
  }
}

export interface Edit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** Applies edits that do not overlap, given in any order. */
export function applyEdits(code: string, edits: readonly Edit[]): string {
  let result = "";
  let at = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (edit.start < at) throw new RangeError(`edits overlap at offset ${edit.start}`);
    result += code.slice(at, edit.start) + edit.text;
    at = edit.end;
  }
  return result + code.slice(at);
}
