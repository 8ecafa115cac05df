import type { ProblemKey } from "../../../core/environment.js";
import type { Random } from "../../../core/random.js";
import type { Site } from "../repository.js";
import { generateService } from "../services/generate.js";
import type { AuditedRepository } from "../state.js";
import { type Dependency, isFlawed } from "./advisory.js";
import type { AdvisoryShelf } from "./advisory-shelf.js";
import { INVENTED_KINDS, Inventor, RANGE_KIND_NAMES } from "./invent.js";
import { mainManifest, sideManifest } from "./manifest.js";
import { advisoryNotice, floorNotice } from "./notices.js";
import { Templates } from "./templates.js";
import type { Ecosystem } from "./versions.js";

const CLEAN_CHANCE = 0.05;
const MAX_FINDINGS = 4;
const TWINS_PER_FINDING = [3, 3, 4];
/** That a group of pins belongs to the language that the service is not written in. */
const OTHER_ECOSYSTEM_CHANCE = 0.15;

export const VULNERABLE = "vulnerable_dependency";
export const UNSUPPORTED = "unsupported_dependency";

/** Chooses the packages, given which of each group are to be flawed. */
type Supplier = (groups: boolean[][], inventor: Inventor, main: Ecosystem) => Dependency[];

/** A sound service whose made-up packages may be vulnerable or unsupported. */
export function inventedRepository(random: Random, split: ProblemKey["split"]): AuditedRepository {
  return repository(random, split, (groups, inventor, main) =>
    groups.flatMap((group) => {
      const kind = random.pick(INVENTED_KINDS);
      const ecosystem = random.chance(OTHER_ECOSYSTEM_CHANCE) ? otherThan(main) : main;
      return group.map((flawed) => inventor.invent(ecosystem, kind, flawed));
    }),
  );
}

/** The same with a pack's packages. Made-up ones fill the places that a small pack cannot. */
export function importedRepository(
  random: Random,
  split: ProblemKey["split"],
  seed: number,
  shelf: AdvisoryShelf,
): AuditedRepository {
  return repository(random, split, (groups, inventor, main) => {
    const places = random.shuffled(groups.flat());
    const rows = shelf.draw(seed, places.length, random);
    const kind = random.pick(RANGE_KIND_NAMES);
    return places.map((flawed, index) => {
      const row = rows[index];
      return row ? shelf.pin(row, flawed, random) : inventor.invent(main, kind, flawed);
    });
  });
}

function repository(
  random: Random,
  split: ProblemKey["split"],
  supply: Supplier,
): AuditedRepository {
  const service = generateService(random, split, "none");
  const templates = Templates.of(split);
  const main = service.language === "python" ? "PyPI" : "npm";
  const dependencies = supply(drawGroups(random), new Inventor(random, templates.index), main);

  const own = dependencies.filter(({ ecosystem }) => ecosystem === main);
  const others = dependencies.filter(({ ecosystem }) => ecosystem !== main);
  const root = mainManifest(main, own, random);
  const side = others.length > 0 ? sideManifest(otherThan(main), others, random) : root;
  const advisories = advisoryNotice(dependencies, templates, random);
  const floors = floorNotice(dependencies, templates, random);
  const notices = [advisories, floors].filter((notice) => notice !== undefined);

  const files = new Map(service.files);
  for (const { path, text } of [root, side, ...notices]) files.set(path, text);
  const findings: Site[] = [];
  const twins: Site[] = [];
  const evidence: string[] = [];
  for (const dependency of dependencies) {
    const { ecosystem, name, kind, floor } = dependency;
    const { path, lineOf } = ecosystem === main ? root : side;
    const [category, notice] = floor ? [UNSUPPORTED, floors] : [VULNERABLE, advisories];
    const flawed = isFlawed(dependency);
    (flawed ? findings : twins).push({ kind, category, locations: [{ path, line: lineOf(name) }] });
    if (flawed && notice) evidence.push(notice.path);
  }
  const sources = new Set([
    ...service.sources,
    ...notices.map(({ source }) => source),
    ...dependencies.flatMap((each) => each.sources),
  ]);
  return { files, findings, twins, evidence, sources: [...sources] };
}

/** One group for each finding, with its twins. A clean repository has as many pins, all safe. */
function drawGroups(random: Random): boolean[][] {
  const clean = random.chance(CLEAN_CHANCE);
  return Array.from({ length: random.int(1, MAX_FINDINGS) }, () => [
    !clean,
    ...Array<boolean>(random.pick(TWINS_PER_FINDING)).fill(false),
  ]).map((group) => random.shuffled(group));
}

function otherThan(ecosystem: Ecosystem): Ecosystem {
  return ecosystem === "npm" ? "PyPI" : "npm";
}
