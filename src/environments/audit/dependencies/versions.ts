import pep440 from "@renovatebot/pep440";
import semver from "semver";

export const ECOSYSTEMS = ["PyPI", "npm"] as const;
export type Ecosystem = (typeof ECOSYSTEMS)[number];

/** An ecosystem's own rules for versions: PEP 440, or Semantic Versioning. */
interface VersionRules {
  isValid(version: string): boolean;
  compare(left: string, right: string): number;
  /** The major, minor and patch numbers. */
  release(version: string): Release;
  candidate(release: string, number: number): string;
}

export type Release = readonly [major: number, minor: number, patch: number];

export const VERSION_RULES: Record<Ecosystem, VersionRules> = {
  PyPI: {
    isValid: (version) => pep440.valid(version) !== null,
    compare: pep440.compare,
    release: (version) => [pep440.major(version), pep440.minor(version), pep440.patch(version)],
    candidate: (release, number) => `${release}rc${number}`,
  },
  npm: {
    isValid: (version) => semver.valid(version) !== null,
    compare: (left, right) => semver.compare(left, right),
    release: (version) => [semver.major(version), semver.minor(version), semver.patch(version)],
    candidate: (release, number) => `${release}-rc.${number}`,
  },
};
