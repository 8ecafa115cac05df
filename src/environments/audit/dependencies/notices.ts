import type { Random } from "../../../core/random.js";
import type { Advisory, AffectedRange, Dependency } from "./advisory.js";
import { MADE_UP } from "./invent.js";
import type { Document, Templates } from "./templates.js";

const ALL_MADE_UP = "These advisories, and the packages that they name, are made up.";
const IMPORTED = `These advisories come from OSV records. One whose id begins ${MADE_UP} is made up, like its package.`;

/** The file of advisories, if there are any, in an order unrelated to the manifest's. */
export function advisoryNotice(
  dependencies: readonly Dependency[],
  templates: Templates,
  random: Random,
): Document | undefined {
  const advisories = random.shuffled(dependencies.flatMap((each) => each.advisories));
  if (advisories.length === 0) return undefined;
  const notice = advisories.every(({ id }) => id.startsWith(MADE_UP)) ? ALL_MADE_UP : IMPORTED;
  return templates.render("advisories", { notice, advisories: advisories.map(view) }, random);
}

/** The file of oldest supported versions, if there are any. */
export function floorNotice(
  dependencies: readonly Dependency[],
  templates: Templates,
  random: Random,
): Document | undefined {
  const floors = random.shuffled(dependencies.filter(({ floor }) => floor !== undefined));
  return floors.length > 0 ? templates.render("floors", { floors }, random) : undefined;
}

function view({ id, ecosystem, package: name, summary, ranges }: Advisory): object {
  const shown = ranges.map((range) => ({
    introduced: range.introduced ?? "0",
    fixed: range.fixed,
    lastAffected: range.lastAffected,
    words: inWords(range),
  }));
  return {
    id,
    ecosystem,
    package: name,
    summary,
    summaryString: JSON.stringify(summary),
    summaryCell: summary.replace(/[\\|]/g, "\\$&"),
    ranges: shown,
    affected: shown.map(({ words }) => words).join("; "),
  };
}

/** Not `<2.0.0`: in both ecosystems that specifier leaves out 2.0.0's pre-releases. */
function inWords({ introduced, fixed, lastAffected }: AffectedRange): string {
  const start = `from ${introduced ?? "the first release"}`;
  if (fixed !== undefined) return `${start} until the fix in ${fixed}`;
  return lastAffected === undefined
    ? `${start} on, with no fix`
    : `${start} up to and including ${lastAffected}`;
}
