import { readFileSync } from "node:fs";
import { Split } from "../../../gen/codedrill/v1/environment_pb.js";
import { Code, CodedrillError } from "../../core/errors.js";
import { packagePath } from "../../core/package-path.js";
import { filledLines, plainText } from "./corpus.js";

/** A place in a pipeline. Each has one file of templates for each split. */
export const STAGES = [
  "read",
  "select",
  "adjust",
  "arrange",
  "report",
  "parse",
  "clean",
  "derive",
  "measure",
] as const;
export type Stage = (typeof STAGES)[number];

/** A Python function whose upper-case words stand for a domain's words. */
export interface Template {
  readonly id: string;
  readonly stage: Stage;
  readonly name: string;
  /** Its first parameter, which takes the result of the stage before. */
  readonly input: string;
  /** The others, each a key of parameters.json. */
  readonly parameters: readonly string[];
  readonly description: string;
  /** Indented, without the docstring. */
  readonly body: string;
}

export interface Domain {
  /** What each placeholder stands for. */
  readonly words: Readonly<Record<string, string>>;
  /** Amounts lie near multiples of this. */
  readonly unit: number;
  /** Sample values of a record's `NAME` and `GROUP`. A series has none. */
  readonly names: readonly string[];
  readonly groups: readonly string[];
}

/** Python literals to choose from, or a way to draw the argument from the call's own data. */
export type ParameterValues =
  readonly string[] | "low" | "high" | "amount" | "sum" | "group" | "groups" | "name" | "table";

const FUNCTION = /^def (\w+)\((.+)\):\n {4}"""([\s\S]+?)"""\n([\s\S]+)$/;

const loaded = new Map<string, unknown>();

function load<T>(path: string, parse: (text: string) => T): T {
  if (!loaded.has(path)) {
    loaded.set(
      path,
      parse(plainText(readFileSync(packagePath("content", "corpus", "templates", path), "utf8"))),
    );
  }
  return loaded.get(path) as T;
}

export function domains(): Readonly<Record<"records" | "series", readonly Domain[]>> {
  return load("domains.json", JSON.parse);
}

export function parameterValues(): Readonly<Record<string, ParameterValues>> {
  return load("parameters.json", JSON.parse);
}

export function templates(split: Split, stage: Stage): readonly Template[] {
  const path = `${split === Split.TEST ? "test" : "train"}/${stage}.py`;
  return load(path, (file) =>
    file.split(/^(?=def )/m).map((text) => {
      const [, name, signature, docstring, body] = FUNCTION.exec(text.trimEnd()) ?? [];
      const [input, ...parameters] = signature?.split(", ") ?? [];
      if (!name || !input || !docstring || !body) {
        throw new CodedrillError(
          Code.Internal,
          `corpus templates ${path} must hold only functions with docstrings; see docs/corpus.md`,
        );
      }
      const description = filledLines(docstring).join(" ");
      return { id: `${stage}/${name}`, stage, name, input, parameters, description, body };
    }),
  );
}
