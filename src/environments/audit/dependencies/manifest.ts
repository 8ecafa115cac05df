import type { Random } from "../../../core/random.js";
import type { Dependency } from "./advisory.js";
import { readContent } from "./templates.js";
import type { Ecosystem } from "./versions.js";

type Pin = Pick<Dependency, "name" | "version">;

export interface Manifest {
  readonly path: string;
  readonly text: string;
  lineOf(name: string): number;
}

const FILE_NAMES = { PyPI: "requirements.txt", npm: "package.json" };
/** Where a service keeps the parts of it that are written in the other language. */
const SIDE_FOLDERS = { PyPI: ["scripts", "tools", "jobs"], npm: ["web", "frontend", "dashboard"] };

/** The real packages that a service's code imports, with their versions. */
const LIBRARIES: Record<Ecosystem, Record<string, string>> = JSON.parse(
  readContent("libraries.json"),
);

/** The manifest at the service's root: the given pins, and the libraries that they leave out. */
export function mainManifest(ecosystem: Ecosystem, pins: readonly Pin[], random: Random): Manifest {
  const libraries = Object.entries(LIBRARIES[ecosystem])
    .map(([name, version]) => ({ name, version }))
    .filter(({ name }) => !pins.some((pin) => pin.name === name));
  return write(ecosystem, FILE_NAMES[ecosystem], [...libraries, ...pins], random);
}

export function sideManifest(ecosystem: Ecosystem, pins: readonly Pin[], random: Random): Manifest {
  const path = `${random.pick(SIDE_FOLDERS[ecosystem])}/${FILE_NAMES[ecosystem]}`;
  return write(ecosystem, path, pins, random);
}

function write(ecosystem: Ecosystem, path: string, pins: readonly Pin[], random: Random): Manifest {
  const ordered = random.chance(0.6)
    ? pins.toSorted((left, right) => (left.name < right.name ? -1 : 1))
    : random.shuffled(pins);
  const [head, entries, tail] =
    ecosystem === "PyPI" ? requirements(ordered, random) : packageJson(ordered, random);
  return {
    path,
    text: `${[...head, ...entries, ...tail].join("\n")}\n`,
    lineOf: (name) => head.length + ordered.findIndex((pin) => pin.name === name) + 1,
  };
}

type Lines = [head: string[], onePerPin: string[], tail: string[]];

function requirements(pins: readonly Pin[], random: Random): Lines {
  const head = random.pick([
    [],
    ["# Runtime dependencies"],
    ["# Pinned for repeatable builds.", ""],
  ]);
  return [head, pins.map(({ name, version }) => `${name}==${version}`), []];
}

function packageJson(pins: readonly Pin[], random: Random): Lines {
  const optional = [
    `  "version": "${random.int(0, 3)}.${random.int(0, 9)}.0",`,
    '  "license": "UNLICENSED",',
    '  "engines": { "node": ">=20" },',
  ].filter(() => random.chance(0.5));
  const entries = pins.map(
    ({ name, version }, index) =>
      `    "${name}": "${version}"${index < pins.length - 1 ? "," : ""}`,
  );
  return [["{", '  "private": true,', ...optional, '  "dependencies": {'], entries, ["  }", "}"]];
}
