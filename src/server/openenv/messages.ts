import { z } from "zod";
import { type Awaitable, andThen } from "../../core/awaitable.js";
import { Code, quote } from "../../core/errors.js";
import { parseJson } from "../http-json.js";
import { readAction } from "./actions.js";
import { check, isObject, problemsOf } from "./check.js";
import { answerMcp, type Caller, PARSE_ERROR, playing, rpcError } from "./mcp.js";
import { resetOutcome, stepOutcome } from "./replies.js";
import { callTool, listTools } from "./tools.js";
import type { Json } from "./wire.js";

/** The reply that ends the connection. */
export const CLOSE = Symbol("close");
export type Reply = Json | typeof CLOSE | undefined;

const ERROR_CODES: Partial<Record<Code, string>> = {
  [Code.InvalidArgument]: "VALIDATION_ERROR",
  [Code.NotFound]: "VALIDATION_ERROR",
  [Code.FailedPrecondition]: "SESSION_ERROR",
  [Code.ResourceExhausted]: "CAPACITY_REACHED",
};
const toolCallShape = z.object({ tool_name: z.string(), arguments: z.unknown().optional() });

/** Answers one frame of `/ws`: at once, unless it needs the sandbox. It never fails. */
export function answerMessage(caller: Caller, frame: Buffer): Awaitable<Reply> {
  const fail = (cause: unknown, as?: string) => {
    const error = caller.context.failed(cause);
    const code = as ?? ERROR_CODES[error.code] ?? "EXECUTION_ERROR";
    const errors = code === "VALIDATION_ERROR" ? problemsOf(error) : undefined;
    return { type: "error", data: { message: error.message, code, errors } };
  };
  let message: unknown;
  try {
    message = parseJson(frame);
    const reply = dispatch(caller, isObject(message) ? message : {});
    return reply instanceof Promise ? reply.catch(fail) : reply;
  } catch (cause) {
    return fail(cause, message === undefined ? "INVALID_JSON" : undefined);
  }
}

/** Answers one frame of a socket at `/mcp`, which is bare JSON-RPC. */
export function answerMcpFrame(caller: Caller, frame: Buffer): Awaitable<Json | undefined> {
  try {
    return answerMcp(caller, parseJson(frame));
  } catch (cause) {
    return rpcError(null, PARSE_ERROR, caller.context.failed(cause).message);
  }
}

function dispatch(caller: Caller, { type, data }: Json): Awaitable<Reply> {
  const { session } = caller;
  const reply = (kind: string) => (answer: unknown) => ({ type: kind, data: answer });
  switch (type) {
    case "step":
      return andThen(step(caller, data), reply("observation"));
    case "reset": {
      const outcome = andThen(session.reset(session.mount.request(data)), resetOutcome);
      return andThen(outcome, reply("observation"));
    }
    case "state":
      return andThen(session.state(), reply("state"));
    case "grade":
      return andThen(session.grade(), reply("grade"));
    case "mcp":
      // Replies have no ids, so even a notification gets one.
      return answerMcp(caller, data).then((answer) => reply("mcp")(answer ?? {}));
    case "close":
      return CLOSE;
    default: {
      const sent = typeof type === "string" ? `unknown type ${quote(type)}` : 'no "type"';
      const message = `${sent}; choose from reset, step, state, grade, mcp, close`;
      return { type: "error", data: { message, code: "UNKNOWN_TYPE" } };
    }
  }
}

function step(caller: Caller, data: unknown): Awaitable<unknown> {
  const { session } = caller;
  const type = isObject(data) ? data.type : undefined;
  if (type === "call_tool") return stepByTool(caller, data);
  if (type === "list_tools") {
    return { observation: { tools: listTools(session.channel) }, reward: null, done: false };
  }
  return andThen(session.step(readAction(session.channel, data, [])), stepOutcome);
}

/** OpenEnv's `CallToolAction`: a tool's result for the model, beside the reward for the trainer. */
async function stepByTool(caller: Caller, data: unknown): Promise<unknown> {
  const { tool_name, arguments: args } = check(toolCallShape, data);
  const session = await playing(caller);
  const { result, outcome } = await callTool(session, tool_name, args);
  const noStep = { reward: 0, done: session.episode.done };
  return { ...(outcome ?? noStep), observation: { tool_name, result, error: null } };
}
