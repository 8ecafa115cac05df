import { Command, InvalidArgumentError, Option } from "commander";

const ON = /^(?:1|true|yes|on)$/i;
const OFF = /^(?:|0|false|no|off)$/i;

/** A flag of the server, set in every command by one variable: `--pack` by `CODEDRILL_PACK`. */
export function flag(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.env(variable(option.name()));
}

/**
 * A command whose every flag has a variable. Unless the flag has chosen one, it names the command,
 * as in `CODEDRILL_EVAL_OUT`, so that a file meant for one command is never written by another.
 */
export class Subcommand extends Command {
  override addOption(option: Option): this {
    const name = option.envVar ?? variable(`${this.name()}-${option.name()}`);
    super.addOption(option.env(name));
    if (!option.isBoolean()) return this;
    // Commander turns a switch on for any value of its variable, "0" and "false" included.
    return this.on(`optionEnv:${option.name()}`, () => {
      const value = process.env[name]?.trim() ?? "";
      if (OFF.test(value)) this.setOptionValue(option.attributeName(), undefined);
      else if (!ON.test(value)) this.error(`error: ${name} must be 1 or 0`);
    });
  }
}

function variable(name: string): string {
  return `CODEDRILL_${name.replaceAll("-", "_").toUpperCase()}`;
}

/** Parses a whole number in a range. */
export function between(low: number, high: number): (text: string) => number {
  return (text) => {
    const value = /^\d+$/.test(text.trim()) ? Number(text) : Number.NaN;
    if (value >= low && value <= high) return value;
    throw new InvalidArgumentError(`It must be a whole number from ${low} to ${high}.`);
  };
}

/** Collects a flag that may be repeated. Commas separate values too, as a variable needs. */
export function list(text: string, earlier: string[] = []): string[] {
  return [
    ...earlier,
    ...text
      .split(",")
      .map((item) => item.trim())
      .filter(Boolean),
  ];
}
