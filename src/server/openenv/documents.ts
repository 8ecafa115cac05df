import { readFileSync } from "node:fs";
import * as z from "zod";
import { packagePath } from "../../core/package-path.js";
import { ACTION_SHAPES } from "./actions.js";
import type { Mount } from "./mount.js";
import { observationShape, stateShape } from "./replies.js";
import type { Route } from "./routes.js";
import { type Json, jsonSchema } from "./wire.js";

const manifest = JSON.parse(readFileSync(packagePath("package.json"), "utf8"));
export const VERSION: string = manifest.version;
/** OpenEnv reads `info.version` as the version of its own HTTP standard. */
const STANDARD_VERSION = "1.0.0";

export type Shapes = Readonly<Record<"action" | "observation" | "state", z.ZodType>>;

const problemsShape = z.object({
  detail: z.array(
    z.object({ type: z.string(), loc: z.array(z.union([z.string(), z.int()])), msg: z.string() }),
  ),
});

/** The routes that answer for themselves. */
const OWN_ROUTES: readonly Omit<Route, "answer">[] = [
  { method: "GET", path: "/health", summary: "Healthy, or 503 while the server drains" },
  { method: "POST", path: "/mcp", summary: "MCP, as JSON-RPC", request: () => z.object() },
];

export function metadata(mount: Mount): Json {
  const tasks = mount.tasks.map(({ id, description }) => `${id}: ${description}`);
  return {
    name: mount.prefix ? mount.home : "codedrill",
    description: (mount.prefix ? tasks : [manifest.description, ...tasks]).join("\n"),
    version: VERSION,
  };
}

export function schemas(mount: Mount): Json {
  const entries = Object.entries(shapesOf(mount));
  return Object.fromEntries(
    entries.map(([name, shape]) => [name, { type: "object", ...jsonSchema(shape) }]),
  );
}

export function openApi(mount: Mount, routes: readonly Route[]): Json {
  const shapes = shapesOf(mount);
  const content = (shape: z.ZodType) => ({ "application/json": { schema: jsonSchema(shape) } });
  const paths = [...routes, ...OWN_ROUTES].map(({ method, path, summary, request, reply }) => {
    const parameters = [
      ...(path.includes("{task_id}") ? [{ name: "task_id", in: "path", required: true }] : []),
      ...(path === "/state" ? [{ name: "episode_id", in: "query" }] : []),
    ];
    const operation = {
      summary,
      parameters: parameters.map((parameter) => ({ ...parameter, schema: { type: "string" } })),
      requestBody: request && { content: content(request(shapes)) },
      responses: {
        200: { description: "The answer", content: content(reply?.(shapes) ?? z.object()) },
        422: request && { description: "A malformed request", content: content(problemsShape) },
      },
    };
    return [path, { [method.toLowerCase()]: operation }];
  });
  const { name, description } = metadata(mount);
  return {
    openapi: "3.1.0",
    info: { title: name, description, version: STANDARD_VERSION },
    servers: [{ url: mount.prefix || "/" }],
    paths: Object.fromEntries(paths),
  };
}

/** The root takes any task, so its shapes are unions, with the default environment's first. */
function shapesOf(mount: Mount): Shapes {
  const channels = [
    ...new Set([...mount.homeTasks, ...mount.tasks].map((task) => mount.channel(task))),
  ];
  const anyOf = (all: z.ZodType[]) => (all.length === 1 && all[0] ? all[0] : z.union(all));
  const action = anyOf(channels.map((channel) => ACTION_SHAPES[channel]));
  const observation = anyOf(channels.map(observationShape));
  return { action, observation, state: stateShape(action, observation) };
}
