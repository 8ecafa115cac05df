import { InvalidArgumentError, Option } from "commander";

/** A flag that can also be set by a variable: `--max-episodes` by `CODEDRILL_MAX_EPISODES`. */
export function flag(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.env(`CODEDRILL_${option.name().replaceAll("-", "_").toUpperCase()}`);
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
