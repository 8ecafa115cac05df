import type { Random } from "../../../core/random.js";
import type { AffectedRange, Dependency } from "./advisory.js";
import type { Vocabulary } from "./templates.js";
import { type Ecosystem, type Release, VERSION_RULES } from "./versions.js";

/** Opens the id of every made-up advisory. */
export const MADE_UP = "MADEUP";
const CANDIDATE_CHANCE = 0.15;

/** A version by its distance from the pin: -1 is the nearest below it, and 0 the pin itself. */
type Rung = -3 | -2 | -1 | 0 | 1 | 2 | 3;
type Ladder = (rung: Rung) => string;
type Shape = readonly Partial<Record<keyof AffectedRange, Rung>>[];

/** The two sides of a kind differ only in where the pin falls, not in how the advisory reads. */
const RANGE_KINDS: Record<string, { flawed: Shape[]; safe: Shape[] }> = {
  from_first_release: { flawed: [[{ fixed: 1 }]], safe: [[{ fixed: -1 }]] },
  near_boundary: {
    flawed: [[{ introduced: -2, fixed: 1 }], [{ introduced: -1, fixed: 2 }]],
    safe: [[{ introduced: -2, fixed: -1 }], [{ introduced: 1, fixed: 2 }]],
  },
  on_boundary: {
    flawed: [[{ introduced: 0, fixed: 2 }]],
    safe: [[{ introduced: -2, fixed: 0 }]],
  },
  near_last_affected: {
    flawed: [[{ introduced: -2, lastAffected: 1 }], [{ introduced: -1, lastAffected: 2 }]],
    safe: [[{ introduced: -2, lastAffected: -1 }], [{ introduced: 1, lastAffected: 2 }]],
  },
  on_last_affected: {
    flawed: [
      [
        { introduced: -3, fixed: -2 },
        { introduced: -1, lastAffected: 0 },
      ],
    ],
    safe: [
      [
        { introduced: -2, fixed: 0 },
        { introduced: 1, lastAffected: 2 },
      ],
    ],
  },
  two_ranges: {
    flawed: [
      [
        { introduced: -3, fixed: -2 },
        { introduced: -1, fixed: 1 },
      ],
      [
        { introduced: -1, fixed: 1 },
        { introduced: 2, fixed: 3 },
      ],
    ],
    safe: [
      [
        { introduced: -2, fixed: -1 },
        { introduced: 1, fixed: 2 },
      ],
    ],
  },
};

export const RANGE_KIND_NAMES = Object.keys(RANGE_KINDS);

const FLOOR_KIND = "supported_floor";
const FLOORS: Record<"flawed" | "safe", Rung[]> = { flawed: [1, 1, 2], safe: [0, -1, -1, -1, -2] };

/** The floor is listed three times, so that a third of the findings are unsupported versions. */
export const INVENTED_KINDS = [...RANGE_KIND_NAMES, FLOOR_KIND, FLOOR_KIND, FLOOR_KIND];

/** Makes up the packages of one repository, each with a name of its own. */
export class Inventor {
  readonly #names = new Set<string>();

  constructor(
    readonly random: Random,
    readonly words: Vocabulary,
  ) {}

  /** The name and pin are drawn before `flawed` is looked at, so neither can give it away. */
  invent(ecosystem: Ecosystem, kind: string, flawed: boolean): Dependency {
    const { random, words } = this;
    const { name, stem } = this.#name(ecosystem);
    const ladder = drawLadder(random, ecosystem);
    const version = ladder(0);
    const sources = [`package/${stem}`];
    const side = flawed ? "flawed" : "safe";
    const shapes = RANGE_KINDS[kind];
    if (!shapes) {
      const floor = ladder(random.pick(FLOORS[side]));
      return { ecosystem, name, version, kind, sources, advisories: [], floor };
    }
    const at = (rung: Rung | undefined) => (rung === undefined ? undefined : ladder(rung));
    const ranges = random.pick(shapes[side]).map(({ introduced, fixed, lastAffected }) => ({
      introduced: at(introduced),
      fixed: at(fixed),
      lastAffected: at(lastAffected),
    }));
    const id = `${MADE_UP}-${random.int(2019, 2025)}-${random.int(10000, 99999)}`;
    const summary = `${random.pick(words.weaknesses)} ${random.pick(words.triggers)}`;
    const advisories = [{ id, ecosystem, package: name, summary, ranges }];
    return { ecosystem, name, version, kind, sources, advisories };
  }

  #name(ecosystem: Ecosystem): { name: string; stem: string } {
    const stem = this.random.pick(this.words.stems);
    const role = this.random.pick(this.words.roles);
    const plain = `${stem}-${role}`;
    if (this.#names.has(plain)) return this.#name(ecosystem);
    this.#names.add(plain);
    const scoped = ecosystem === "npm" && this.random.chance(0.3);
    return { name: scoped ? `@${stem}/${role}` : plain, stem };
  }
}

/** Seven versions in rising order. Numbers pass 9, so comparing them as text goes wrong. */
function drawLadder(random: Random, ecosystem: Ecosystem): Ladder {
  const release: Release = [random.int(1, 12), random.int(0, 12), random.int(0, 12)];
  const below = walk(release, (from) => earlier(from, random)).reverse();
  const above = walk(release, (from) => later(from, random));
  const own = spell(release);
  const candidate = random.chance(CANDIDATE_CHANCE)
    ? [VERSION_RULES[ecosystem].candidate(own, random.int(1, 3))]
    : [];
  const versions = [...below, ...candidate, own, ...above];
  return (rung) => versions[below.length + rung] as string;
}

function walk(from: Release, move: (from: Release) => Release): string[] {
  const first = move(from);
  const second = move(first);
  return [first, second, move(second)].map(spell);
}

function spell([major, minor, patch]: Release): string {
  return `${major}.${minor}.${patch}`;
}

function later([major, minor, patch]: Release, random: Random): Release {
  const size = random.int(1, 10);
  if (size <= 5) return [major, minor, patch + random.int(1, 3)];
  if (size <= 9) return [major, minor + random.int(1, 2), random.int(0, 12)];
  return [major + 1, random.int(0, 12), random.int(0, 12)];
}

function earlier([major, minor, patch]: Release, random: Random): Release {
  const size = random.int(1, 10);
  if (patch > 0 && size <= 5) return [major, minor, Math.max(0, patch - random.int(1, 3))];
  if (major === 0 || (minor > 0 && size <= 9)) {
    return [major, Math.max(0, minor - random.int(1, 2)), random.int(0, 12)];
  }
  // From 0.5 there is always room for two more steps down.
  return [major - 1, random.int(major === 1 ? 5 : 0, 12), random.int(0, 12)];
}
