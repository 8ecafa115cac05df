import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../../src/core/package-path.js";
import { scratchFiles } from "../support/scratch.js";

const scratch = scratchFiles();
const read = (path: string) => readFileSync(packagePath(path), "utf8");

test("the lock file pins each package by its hash and names no registry, so any mirror serves", () => {
  const { packages } = JSON.parse(read("package-lock.json"));
  const entries = Object.entries<{ resolved?: string; integrity?: string; inBundle?: boolean }>(
    packages,
  ).filter(([path, { inBundle }]) => path !== "" && !inBundle);
  expect(entries.length).toBeGreaterThan(0);
  expect(entries.filter(([, { resolved, integrity }]) => resolved || !integrity)).toEqual([]);
});

test("the npm package, the Python package and the manifests give one version", () => {
  const { version } = JSON.parse(read("package.json"));
  expect(read("python/pyproject.toml")).toContain(`\nversion = "${version}"\n`);
  expect(read("deploy/kubernetes/base/kustomization.yaml")).toContain(`newTag: ${version}\n`);
});

test("`npm run breaking` allows a new field, and refuses one that changes its type", () => {
  for (const part of ["package.json", "buf.yaml", "proto"]) {
    cpSync(packagePath(part), scratch(part), { recursive: true });
  }
  const contract = "proto/codedrill/v1/environment.proto";
  const breaking = (replacement: string) => {
    writeFileSync(scratch(contract), read(contract).replace("double reward =", replacement));
    const env = { ...process.env, PATH: `${packagePath("node_modules/.bin")}:${process.env.PATH}` };
    return spawnSync("npm", ["run", "breaking"], { cwd: scratch("."), env, encoding: "utf8" });
  };
  expect(breaking("bool added = 999; double reward =").status).toBe(0);
  expect(breaking("float reward =")).toMatchObject({
    status: 100,
    stdout: expect.stringContaining('changed type from "double" to "float"'),
  });
});

test("packing a clone that has no build tools fails, and names the way out", () => {
  for (const part of ["package.json", "scripts"]) {
    cpSync(packagePath(part), scratch(`bare/${part}`), { recursive: true });
  }
  expect(spawnSync("npm", ["pack"], { cwd: scratch("bare"), encoding: "utf8" })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("run `npm ci` first"),
  });
});
