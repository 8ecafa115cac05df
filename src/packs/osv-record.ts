import { stripVTControlCharacters } from "node:util";
import * as z from "zod";
import { quote } from "../core/errors.js";
import { ECOSYSTEMS, type Ecosystem } from "../environments/audit/dependencies/versions.js";
import type { AdvisoryRow } from "../environments/pack.js";
import { boundaries, type Versions } from "./osv-versions.js";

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

/** A package of a record as a row, or why it cannot be one. */
export type Conversion = AdvisoryRow | { readonly id: string; readonly reason: string };

/** One conversion for each PyPI or npm package that the record names, and never none. */
export function convertRecord(record: OsvRecord): Conversion[] {
  const { id } = record;
  if (!ID.test(id))
    return [{ id: quote(id), reason: "its id is not up to 100 letters, digits and _.:-" }];
  if (!isAbsent(record.withdrawn)) return [{ id, reason: "it was withdrawn" }];
  const packages = new Map<string, { ecosystem: Ecosystem; name: string; entries: Versions[] }>();
  for (const entry of record.affected) {
    const named = entry.package?.ecosystem.trim().toLowerCase();
    const ecosystem = ECOSYSTEMS.find((each) => each.toLowerCase() === named);
    if (!ecosystem || !entry.package) continue;
    const name = canonicalName(ecosystem, entry.package.name.trim());
    const known = packages.get(`${ecosystem} ${name}`) ?? { ecosystem, name, entries: [] };
    known.entries.push(entry);
    packages.set(`${ecosystem} ${name}`, known);
  }
  if (packages.size === 0) {
    const others = new Set(record.affected.flatMap((entry) => entry.package?.ecosystem ?? []));
    const only = others.size > 0 ? `, only ${quote([...others].join(", "))}` : "";
    return [{ id, reason: `it names no PyPI or npm package${only}` }];
  }
  const summary = summaryOf(record);
  return [...packages.values()].map(({ ecosystem, name, entries }) => {
    const isName = name.length <= MAX_NAME_LENGTH && PACKAGE_NAME[ecosystem].test(name);
    const result = isName ? boundaries(ecosystem, entries) : `that is no ${ecosystem} package name`;
    return typeof result === "string"
      ? { id, reason: `for ${quote(name)}, ${result}` }
      : { id, ecosystem, package: name, summary, ...result };
  });
}

/** PEP 503: PyPI ignores letter case, and the difference between `-`, `_` and `.`. */
function canonicalName(ecosystem: Ecosystem, name: string): string {
  return ecosystem === "PyPI" ? name.toLowerCase().replace(/[-_.]+/g, "-") : name;
}

function summaryOf({ summary, details }: OsvRecord): string {
  const text = [summary, details].find((each) => !isAbsent(each?.trim())) ?? "No summary given";
  const characters = [
    ...stripVTControlCharacters(text.slice(0, 4096))
      .replace(/[\s\p{Cc}\p{Cs}]+/gu, " ")
      .trim(),
  ];
  const cut = characters.length > MAX_SUMMARY_LENGTH;
  return characters.slice(0, MAX_SUMMARY_LENGTH).join("") + (cut ? "…" : "");
}

function isAbsent(value: unknown): boolean {
  return value === undefined || value === null || ["", "null", "~"].includes(value as string);
}
