import { readFileSync } from "node:fs";
import Mustache from "mustache";
import { Split } from "../../../../gen/codedrill/v1/environment_pb.js";
import type { ProblemKey } from "../../../core/environment.js";
import { packagePath } from "../../../core/package-path.js";
import type { Random } from "../../../core/random.js";

/** The words from which packages and advisories are made up. */
export type Vocabulary = Record<"stems" | "roles" | "weaknesses" | "triggers", readonly string[]>;

/** For each template, the paths at which a repository may keep it. */
type Layouts = Readonly<Record<string, readonly string[]>>;

export interface Document {
  readonly path: string;
  readonly text: string;
  readonly source: string;
}

export function readContent(...path: string[]): string {
  return readFileSync(packagePath("content/audit/dependencies", ...path), "utf8");
}

/** The words and file layouts of one split. The two splits share none. */
export class Templates {
  static readonly #bySplit = new Map<Split, Templates>();

  static of(split: ProblemKey["split"]): Templates {
    const templates =
      Templates.#bySplit.get(split) ?? new Templates(split === Split.TEST ? "test" : "train");
    Templates.#bySplit.set(split, templates);
    return templates;
  }

  readonly index: Vocabulary & Record<"advisories" | "floors", Layouts>;
  readonly #texts: ReadonlyMap<string, string>;

  private constructor(folder: string) {
    this.index = JSON.parse(readContent(folder, "index.json"));
    const names = Object.keys({ ...this.index.advisories, ...this.index.floors });
    this.#texts = new Map(names.map((name) => [name, readContent(folder, name)]));
  }

  /** Nothing is escaped here: `view` holds each value in the form that a layout needs. */
  render(topic: "advisories" | "floors", view: object, random: Random): Document {
    const [name, paths] = random.pick(Object.entries(this.index[topic]));
    const text = Mustache.render(this.#texts.get(name) ?? "", view, {}, { escape: String });
    return { path: random.pick(paths), text, source: `layout/${name}` };
  }
}
