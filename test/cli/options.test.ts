import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { flag, list, Subcommand } from "../../src/cli/options.js";
import { packagePath } from "../../src/core/package-path.js";
import { MAIN } from "./serve-process.js";

function help(...command: string[]): string {
  return spawnSync(process.execPath, [MAIN, ...command, "--help"], { encoding: "utf8" }).stdout;
}

test("every flag of every command has the variable that the manual's rule gives it", () => {
  const commands = [...help().matchAll(/^ {2}([a-z]+) \[options\]/gm)].map(([, name = ""]) => name);
  expect(commands).toEqual(expect.arrayContaining(["serve", "eval", "import"]));
  const flagsOf = (command: string) =>
    help(command)
      .split(/^ {2}--/m)
      .slice(1)
      .map((entry) => [entry.split(/\s/, 1)[0] ?? "", /env:\s+(\w+)/.exec(entry)?.[1]] as const);
  const serve = new Map(flagsOf("serve"));
  const manual = readFileSync(packagePath("docs/deploying.md"), "utf8");
  const spell = (name: string) => `CODEDRILL_${name.toUpperCase().replaceAll("-", "_")}`;

  for (const [name, variable] of serve) {
    expect(variable).toBe(name === "port" ? "PORT" : spell(name));
    expect(manual).toMatch(new RegExp(`^\\| \`--${name}\\b.*\`${variable}\``, "m"));
  }
  for (const command of commands.filter((name) => name !== "serve")) {
    for (const [name, variable] of flagsOf(command)) {
      const shared = name === "url" ? "ENV_URL" : serve.get(name);
      expect(variable, `${command} --${name}`).toBe(shared ?? spell(`${command}-${name}`));
    }
  }
});

function parse(variables: Record<string, string>, ...args: string[]) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  const command = new Subcommand("tidy")
    .addOption(flag("--pack <file>", "").argParser(list))
    .option("--out <file>")
    .option("--write")
    .configureOutput({ writeErr: () => {} })
    .exitOverride();
  return command.parse(args, { from: "user" }).opts();
}

test("a flag replaces its variable, and another command's variable is not read", () => {
  const variables = { CODEDRILL_PACK: "a, b,", CODEDRILL_OUT: "x", CODEDRILL_EVAL_OUT: "y" };
  expect(parse(variables)).toEqual({ pack: ["a", "b"] });
  expect(parse({ CODEDRILL_TIDY_OUT: "z" }, "--pack", "c")).toEqual({ pack: ["c"], out: "z" });
});

test("a switch's variable turns it on only when it says so", () => {
  const write = (value: string) => parse({ CODEDRILL_TIDY_WRITE: value }).write;
  for (const value of ["1", "true", "YES"]) expect(write(value)).toBe(true);
  for (const value of ["", "0", "False", "no", "off\r"]) expect(write(value)).toBeUndefined();
  expect(() => write("never")).toThrow("CODEDRILL_TIDY_WRITE must be 1 or 0");
});
