import { type Ecosystem, VERSION_RULES } from "./versions.js";

/** Versions from `introduced` (or the first) to before `fixed`, or through `lastAffected`. */
export interface AffectedRange {
  readonly introduced?: string;
  readonly fixed?: string;
  readonly lastAffected?: string;
}

/** What one advisory says about one package. */
export interface Advisory {
  readonly id: string;
  readonly ecosystem: Ecosystem;
  readonly package: string;
  /** One line. */
  readonly summary: string;
  readonly ranges: readonly AffectedRange[];
}

/** A pinned package, with what the repository says about it. */
export interface Dependency {
  readonly ecosystem: Ecosystem;
  readonly name: string;
  readonly version: string;
  /** How the pin stands to its boundaries. A finding and its twins share it. */
  readonly kind: string;
  readonly advisories: readonly Advisory[];
  /** The oldest supported version. */
  readonly floor?: string;
  readonly sources: readonly string[];
}

export function affects(
  advisory: Pick<Advisory, "ecosystem" | "ranges">,
  version: string,
): boolean {
  const { compare } = VERSION_RULES[advisory.ecosystem];
  return advisory.ranges.some(
    ({ introduced, fixed, lastAffected }) =>
      (introduced === undefined || compare(version, introduced) >= 0) &&
      (fixed === undefined || compare(version, fixed) < 0) &&
      (lastAffected === undefined || compare(version, lastAffected) <= 0),
  );
}

/** The verdict comes from comparing versions, never from what the generator meant to plant. */
export function isFlawed({ ecosystem, version, advisories, floor }: Dependency): boolean {
  if (floor !== undefined && VERSION_RULES[ecosystem].compare(version, floor) < 0) return true;
  return advisories.some((advisory) => affects(advisory, version));
}
