import { z } from "zod";
import { quote } from "../core/errors.js";
import { type AffectedRange, affects } from "../environments/audit/dependencies/advisory.js";
import {
  ECOSYSTEMS,
  type Ecosystem,
  VERSION_RULES,
} from "../environments/audit/dependencies/versions.js";
import type { AdvisoryRow } from "../environments/pack.js";

/** More would not be readable in a repository's list of advisories. */
const MAX_RANGES = 32;
const MAX_SUMMARY_LENGTH = 120;
const MAX_NAME_LENGTH = 214;

/** Ids and names go into manifests as they are, so they hold nothing that needs escaping. */
const ID = /^\w[\w.:-]{0,99}$/;
const PACKAGE_NAME = { PyPI: /^[a-z\d][a-z\d-]*$/, npm: /^(?:@[\w.~-]+\/)?[\w.~-]+$/ };

/** A list may be absent or null, and null is text in YAML that is read without types. */
const listOf = <T extends z.ZodType>(item: T) =>
  z.preprocess((value) => (isAbsent(value) ? [] : value), z.array(item));

const event = z.object({
  introduced: z.string().optional(),
  fixed: z.string().optional(),
  last_affected: z.string().optional(),
  limit: z.string().optional(),
});

const affected = z.object({
  package: z.object({ ecosystem: z.string(), name: z.string() }).nullish(),
  ranges: listOf(z.object({ type: z.string(), events: z.array(event) })),
  versions: listOf(z.string()),
});

/** The part of https://ossf.github.io/osv-schema/ that an audit needs. */
export const osvRecord = z.object({
  id: z.string().min(1),
  summary: z.string().nullish(),
  details: z.string().nullish(),
  withdrawn: z.string().nullish(),
  affected: listOf(affected),
});

type OsvRecord = z.infer<typeof osvRecord>;
type Affected = z.infer<typeof affected>;
type Event = z.infer<typeof event>;

/** A package of a record as a row, or why it cannot be one. */
export type Conversion = AdvisoryRow | { readonly id: string; readonly reason: string };

/** One conversion for each PyPI or npm package that the record names, and never none. */
export function convertRecord(record: OsvRecord): Conversion[] {
  const { id } = record;
  if (!ID.test(id))
    return [{ id: quote(id), reason: "its id is not up to 100 letters, digits and _.:-" }];
  if (!isAbsent(record.withdrawn)) return [{ id, reason: "it was withdrawn" }];
  const packages = new Map<string, { ecosystem: Ecosystem; name: string; entries: Affected[] }>();
  for (const entry of record.affected) {
    const named = entry.package?.ecosystem.trim().toLowerCase();
    const ecosystem = ECOSYSTEMS.find((each) => each.toLowerCase() === named);
    if (!ecosystem || !entry.package) continue;
    const name = canonicalName(ecosystem, entry.package.name.trim());
    const known = packages.get(`${ecosystem} ${name}`) ?? { ecosystem, name, entries: [] };
    known.entries.push(entry);
    packages.set(`${ecosystem} ${name}`, known);
  }
  if (packages.size === 0) return [{ id, reason: "it names no PyPI or npm package" }];
  const summary = summaryOf(record);
  return [...packages.values()].map(({ ecosystem, name, entries }) => {
    const isName = name.length <= MAX_NAME_LENGTH && PACKAGE_NAME[ecosystem].test(name);
    const result = isName ? boundaries(ecosystem, entries) : `that is no ${ecosystem} package name`;
    return typeof result === "string"
      ? { id, reason: `for ${quote(name)}, ${result}` }
      : { id, ecosystem, package: name, summary, ...result };
  });
}

function boundaries(
  ecosystem: Ecosystem,
  entries: readonly Affected[],
): Pick<AdvisoryRow, "ranges" | "pins"> | string {
  const { isValid } = VERSION_RULES[ecosystem];
  const timelines = entries
    .flatMap(({ ranges }) => ranges)
    .filter(({ type }) => type.toUpperCase() !== "GIT")
    .map(({ events }) => events);
  const events = timelines.flat();
  if (events.some(({ limit = "*" }) => limit !== "*")) return "a range has a limit event";
  const invalid = events.map(versionOf).find((each) => each !== undefined && !isValid(each));
  if (invalid !== undefined) return `${quote(invalid)} is not a valid ${ecosystem} version`;

  const ranges = timelines.flatMap((timeline) => toRanges(ecosystem, timeline));
  // A listed version is affected whatever the ranges say. One that is not valid cannot be pinned.
  const listed = entries.flatMap(({ versions }) => versions).filter(isValid);
  for (const version of listed) {
    if (ranges.length > MAX_RANGES) break;
    if (affects({ ecosystem, ranges }, version)) continue;
    ranges.push({ introduced: version, lastAffected: version });
  }
  if (ranges.length === 0) return "it gives no affected version, in a range or in a list";
  if (ranges.length > MAX_RANGES) return `it takes more than ${MAX_RANGES} ranges to state`;
  const pins = pinsAround(ecosystem, ranges, listed);
  const hit = pins.filter((pin) => affects({ ecosystem, ranges }, pin)).length;
  if (hit === 0) return "its ranges hold no version";
  return hit < pins.length ? { ranges, pins } : "every version is affected, so no pin is safe";
}

/** Events may come in any order. At one version, a range closes before the next one opens. */
function toRanges(ecosystem: Ecosystem, events: readonly Event[]): AffectedRange[] {
  const { compare } = VERSION_RULES[ecosystem];
  const rank = (each: Event) => (each.fixed ? 0 : each.introduced ? 1 : 2);
  const dated = events
    .flatMap((each) => {
      const version = versionOf(each);
      return version === undefined ? [] : [{ ...each, version }];
    })
    .sort((left, right) => compare(left.version, right.version) || rank(left) - rank(right));
  const ranges: AffectedRange[] = [];
  let open: AffectedRange | undefined = events.some((each) => each.introduced === "0")
    ? {}
    : undefined;
  // A range that is fixed where it is introduced is empty, not endless.
  let emptyAt: string | undefined;
  for (const { introduced, fixed, version } of dated) {
    if (introduced) {
      if (introduced !== emptyAt) open ??= { introduced };
    } else if (open) {
      ranges.push(fixed ? { ...open, fixed } : { ...open, lastAffected: version });
      open = undefined;
    } else emptyAt = fixed;
  }
  return open ? [...ranges, open] : ranges;
}

/** Each boundary and its neighbours. Below it, a release that the record lists is preferred. */
function pinsAround(ecosystem: Ecosystem, ranges: AffectedRange[], listed: string[]): string[] {
  const { compare, release } = VERSION_RULES[ecosystem];
  const releases = listed.toSorted(compare);
  const pins = ranges.flatMap(({ introduced, fixed, lastAffected }) =>
    [introduced, fixed, lastAffected].flatMap((boundary) => {
      if (boundary === undefined) return [];
      const [major, minor, patch] = release(boundary);
      const isEnd = boundary !== introduced;
      // A fixed patch number would mark the versions below a fix.
      const anyPatch = (major + minor) % 5;
      const below =
        (isEnd && releases.findLast((each) => compare(each, boundary) < 0)) ||
        (patch > 0 && `${major}.${minor}.${patch - 1}`) ||
        (minor > 0 && `${major}.${minor - 1}.${anyPatch}`) ||
        (major > 0 && `${major - 1}.1.${anyPatch}`);
      const above = [`${major}.${minor}.${patch + 1}`, `${major}.${minor + 1}.0`];
      return [...(below ? [below] : []), boundary, ...above];
    }),
  );
  return pins.length > 0 ? [...new Set(pins)].filter(VERSION_RULES[ecosystem].isValid) : ["1.0.0"];
}

/** "0" opens a range before every version, and is not one itself. */
function versionOf({ introduced, fixed, last_affected }: Event): string | undefined {
  return introduced === "0" ? undefined : (introduced ?? fixed ?? last_affected);
}

/** PEP 503: PyPI ignores letter case, and the difference between `-`, `_` and `.`. */
function canonicalName(ecosystem: Ecosystem, name: string): string {
  return ecosystem === "PyPI" ? name.toLowerCase().replace(/[-_.]+/g, "-") : name;
}

function summaryOf({ summary, details }: OsvRecord): string {
  const text = [summary, details].find((each) => !isAbsent(each?.trim())) ?? "No summary given";
  const characters = [
    ...text
      .slice(0, 4096)
      .replace(/[\s\p{C}]+/gu, " ")
      .trim(),
  ];
  const cut = characters.length > MAX_SUMMARY_LENGTH;
  return characters.slice(0, MAX_SUMMARY_LENGTH).join("") + (cut ? "…" : "");
}

function isAbsent(value: unknown): boolean {
  return value === undefined || value === null || ["", "null", "~"].includes(value as string);
}
