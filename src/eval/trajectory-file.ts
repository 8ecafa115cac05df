import { appendFileSync, createReadStream } from "node:fs";
import { appendFile, stat, truncate } from "node:fs/promises";
import { createInterface } from "node:readline";
import { formatTrajectory, readTrajectories, type Trajectory } from "./trajectory.js";

/** Streams a file's trajectories, so that its size is no limit. */
export async function* storedTrajectories(path: string, onTorn: (place: string) => void) {
  const input = createReadStream(path);
  try {
    yield* readTrajectories(path, createInterface({ input, crlfDelay: Infinity }), onTorn);
  } finally {
    input.destroy();
  }
}

/** Yields what a file holds already, then leaves it ready for `appendTrajectory`. */
export async function* resumeFile(path: string): AsyncGenerator<Trajectory> {
  await appendFile(path, "");
  let torn = false;
  const noteTorn = () => {
    torn = true;
  };
  for await (const { trajectory } of storedTrajectories(path, noteTorn)) yield trajectory;

  const { size } = await stat(path);
  const { start, ended } = await lastLine(path);
  if (torn) await truncate(path, start);
  else if (size > 0 && !ended) await appendFile(path, "\n");
}

/** Synchronous, so that the lines of concurrent episodes never interleave. */
export function appendTrajectory(path: string, trajectory: Trajectory): void {
  appendFileSync(path, formatTrajectory(trajectory));
}

/** The offset in bytes of the last line that is not blank, and whether a line break follows it. */
async function lastLine(path: string): Promise<{ start: number; ended: boolean }> {
  let [offset, lineStart, start] = [0, 0, 0];
  // In Latin-1 a character is a byte, even where the cut fell inside a UTF-8 sequence.
  for await (const chunk of createReadStream(path, "latin1") as AsyncIterable<string>) {
    for (const piece of chunk.split(/(?<=\n)/)) {
      if (/[^ \t\r\n]/.test(piece)) start = lineStart;
      offset += piece.length;
      if (piece.endsWith("\n")) lineStart = offset;
    }
  }
  return { start, ended: lineStart === offset };
}
