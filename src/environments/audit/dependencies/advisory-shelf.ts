import type { Random } from "../../../core/random.js";
import type { AdvisoryRow } from "../../pack.js";
import { affects, type Dependency } from "./advisory.js";

/** Some packages have hundreds of advisories; a repository shows a readable few. */
const MAX_SHOWN = 3;

/** The advisories of one split of a pack, ready to pin packages against. */
export class AdvisoryShelf {
  readonly #byPackage = new Map<string, AdvisoryRow[]>();
  readonly #packages: readonly AdvisoryRow[][];

  constructor(readonly rows: readonly AdvisoryRow[]) {
    for (const row of rows) {
      const siblings = this.#byPackage.get(keyOf(row)) ?? [];
      siblings.push(row);
      this.#byPackage.set(keyOf(row), siblings);
    }
    this.#packages = [...this.#byPackage.values()];
  }

  /** Up to `count` advisories for different packages. Seed n always draws row n. */
  draw(seed: number, count: number, random: Random): AdvisoryRow[] {
    const featured = this.rows[seed % this.rows.length];
    if (!featured) return [];
    const others = random
      .sample(this.#packages, count)
      .map((siblings) => random.pick(siblings))
      .filter((row) => keyOf(row) !== keyOf(featured));
    return [featured, ...others].slice(0, count);
  }

  /** Which advisories are shown is settled before `flawed` is looked at. */
  pin(row: AdvisoryRow, flawed: boolean, random: Random): Dependency {
    const siblings = (this.#byPackage.get(keyOf(row)) ?? []).filter((other) => other !== row);
    const wanted = [row, ...random.sample(siblings, random.int(0, MAX_SHOWN - 1))];
    const pins = random.shuffled(wanted.flatMap((each) => each.pins));
    const isSafe = (version: string) => !wanted.some((each) => affects(each, version));
    const safe = pins.find(isSafe);
    // Together the advisories may leave no safe version; one alone always does.
    const advisories = safe === undefined ? [row] : wanted;
    const version =
      safe !== undefined && !flawed
        ? safe
        : random.pick(row.pins.filter((pin) => affects(row, pin) === flawed));
    return {
      ecosystem: row.ecosystem,
      name: row.package,
      version,
      kind: "imported_advisory",
      advisories,
      sources: advisories.map(({ id }) => id),
    };
  }
}

function keyOf(row: AdvisoryRow): string {
  return `${row.ecosystem} ${row.package}`;
}
