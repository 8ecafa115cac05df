import { quote } from "../core/errors.js";
import { type AffectedRange, affects } from "../environments/audit/dependencies/advisory.js";
import { type Ecosystem, VERSION_RULES } from "../environments/audit/dependencies/versions.js";
import type { AdvisoryRow } from "../environments/pack.js";

/** More would not be readable in a repository's list of advisories. */
const MAX_RANGES = 32;

type Event = Partial<Record<"introduced" | "fixed" | "last_affected" | "limit", string>>;

/** The versions that one `affected` entry of a record names. */
export interface Versions {
  readonly ranges: readonly { readonly type: string; readonly events: readonly Event[] }[];
  readonly versions: readonly string[];
}

/** A package's affected ranges and the versions worth pinning, or why it has none. */
export function boundaries(
  ecosystem: Ecosystem,
  entries: readonly Versions[],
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
