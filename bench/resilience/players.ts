import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { packagePath } from "../../src/core/package-path.js";
import { Client } from "../../src/index.js";
import { python } from "../../test/support/python.js";
import type { Script } from "./scripts.js";

/** All that a trainer learns from an episode. */
export interface Outcome {
  readonly rewards: readonly number[];
  readonly score: number;
  /** A hash of every observation's text. */
  readonly seen: string;
}

/** Plays the rest of an episode. `moved` says that it was replayed on the way. */
export type Finish = () => Promise<{ outcome: Outcome; moved: boolean }>;

export interface Player {
  readonly name: string;
  /** Resets and takes the first step, so that an episode can be held while something happens. */
  start(script: Script): Promise<Finish>;
  /** Sets the ports that the player's name server gives. Nothing tells its client to look. */
  list(ports: readonly number[]): void;
  close(): Promise<void>;
}

export function digest(texts: readonly string[]): string {
  return createHash("sha256").update(texts.join("\n")).digest("hex");
}

export function typeScriptPlayer(): Player {
  let listed: readonly number[] = [];
  const resolver = async () => listed.map((port) => ({ host: "127.0.0.1", port }));
  const client = new Client("localhost", { resolver });
  return {
    name: "TypeScript",
    async start({ taskId, seed, actions }) {
      const episode = await client.reset(taskId, { seed, render: true });
      const texts = [episode.observation.text];
      const rewards: number[] = [];
      const step = async (action: string) => {
        rewards.push((await episode.step(action)).reward);
        texts.push(episode.observation.text);
      };
      const { episodeId } = await episode.state();
      await step(actions[0] ?? "");
      return async () => {
        for (const action of actions.slice(1)) await step(action);
        const { score } = await episode.grade();
        const moved = (await episode.state()).episodeId !== episodeId;
        await episode.close();
        return { outcome: { rewards, score, seen: digest(texts) }, moved };
      };
    },
    list(ports) {
      listed = ports;
    },
    close: () => client.close(),
  };
}

/** player.py, which takes one JSON order a line and answers each by its id. */
export function pythonPlayer(): Player {
  const child = spawn(python, [packagePath("bench/resilience/player.py")], {
    env: { ...process.env, PYTHONPATH: packagePath("python/src") },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exited = once(child, "close");
  const waiting = new Map<number, (answer: { error?: string }) => void>();
  createInterface({ input: child.stdout }).on("line", (line) => {
    const { id, ...answer } = JSON.parse(line);
    waiting.get(id)?.(answer);
    waiting.delete(id);
  });
  child.on("close", () => {
    for (const answer of waiting.values()) answer({ error: "the Python player exited" });
  });
  const tell = (order: object) => child.stdin.write(`${JSON.stringify(order)}\n`);
  const ask = (id: number, script?: Script) =>
    new Promise((resolve, reject) => {
      waiting.set(id, (answer) =>
        answer.error ? reject(new Error(answer.error)) : resolve(answer),
      );
      tell({ id, script });
    });
  let nextId = 0;
  return {
    name: "Python",
    async start(script) {
      const id = nextId++;
      await ask(id, script);
      return () => ask(id) as ReturnType<Finish>;
    },
    list: (ports) => tell({ ports }),
    async close() {
      child.stdin.end();
      await exited;
    },
  };
}
