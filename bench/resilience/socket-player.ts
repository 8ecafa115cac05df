import { once } from "node:events";
import { WebSocket } from "ws";
import { digest, type Player } from "./players.js";

/** Plays over OpenEnv's WebSocket, one socket an episode. It retries nothing. */
export function socketPlayer(): Player {
  let port: number | undefined;
  return {
    name: "WebSocket",
    async start({ taskId, seed, actions }) {
      const socket = new WebSocket(`ws://127.0.0.1:${port}/ws`);
      const closed = new AbortController();
      socket.on("error", (error) => closed.abort(error)).on("close", () => closed.abort());
      await once(socket, "open");
      const ask = async (type: string, data?: object) => {
        socket.send(JSON.stringify({ type, data }));
        const [frame] = await once(socket, "message", { signal: closed.signal });
        const reply = JSON.parse(String(frame));
        if (reply.type === "error") throw new Error(reply.data.message);
        return reply.data;
      };
      const texts = [
        (await ask("reset", { task_id: taskId, seed, render: true })).observation.text,
      ];
      const rewards: number[] = [];
      const step = async (text: string) => {
        const { reward, observation } = await ask("step", { text });
        rewards.push(reward);
        texts.push(observation.text);
      };
      await step(actions[0] ?? "");
      return async () => {
        for (const action of actions.slice(1)) await step(action);
        const { score } = await ask("grade");
        socket.close();
        return { outcome: { rewards, score, seen: digest(texts) }, moved: false };
      };
    },
    list(ports) {
      [port] = ports;
    },
    async close() {},
  };
}
