import { create } from "@bufbuild/protobuf";
import * as z from "zod";
import * as pb from "../../../gen/codedrill/v1/environment_pb.js";
import { readAction, stepIndexShape, transformIndex } from "./actions.js";
import { check, invalid, isObject } from "./check.js";
import { metadata, openApi, type Shapes, schemas } from "./documents.js";
import type { HttpEpisodes } from "./http-episodes.js";
import { bareId, episodeIdShape, resetShape } from "./mount.js";
import { outcomeShape, resetOutcome, stepOutcome } from "./replies.js";
import * as scripts from "./scripts.js";
import { encode, type Json, messageShape, optionalFields } from "./wire.js";

export interface Call {
  readonly episodes: HttpEpisodes;
  /** The JSON body, with the query's `episode_id` where the body has none. */
  readonly body: unknown;
  /** What stands in the path for `{task_id}`. */
  readonly taskId: string;
}

export interface Route {
  readonly method: "GET" | "POST";
  readonly path: string;
  readonly summary: string;
  readonly request?: (shapes: Shapes) => z.ZodType;
  readonly reply?: (shapes: Shapes) => z.ZodType;
  answer(call: Call): unknown;
}

const episodeShape = optionalFields({
  episode_id: episodeIdShape.describe(
    "The episode. Without it, the last that was reset with none.",
  ),
});
const stepShape = episodeShape.extend({
  action: z.union([z.looseObject({}), z.number()], "Expected an object, or a transform's number"),
  ...optionalFields({
    step_index: stepIndexShape,
    timeout_s: z.number().describe("Ignored: work is counted, not timed."),
    request_id: z.string().describe("Ignored."),
  }).shape,
});

const named = ({ episodes, body }: Call) => episodes.find(check(episodeShape, body).episode_id);

export const ROUTES: readonly Route[] = [
  {
    method: "POST",
    path: "/reset",
    summary: "Start an episode",
    request: () => resetShape,
    reply: ({ observation }) =>
      outcomeShape(observation).extend({ episode_id: z.string(), task_id: z.string() }),
    async answer({ episodes, body }) {
      const { mount } = episodes;
      const request = mount.request(body);
      const [session, response] = await episodes.reset(request);
      const outcome = resetOutcome(response);
      const taskId =
        ((body as Json | null)?.task_id as string) || bareId(mount.task(request.taskId));
      return { ...outcome, ...(await scripts.resetExtras(session, outcome, taskId)) };
    },
  },
  {
    method: "POST",
    path: "/step",
    summary: "Take one action. If it is a number, `reward` is {raw, normalized, components}",
    request: ({ action }) => stepShape.extend({ action: z.union([action, transformIndex]) }),
    reply: ({ observation }) => {
      const outcome = outcomeShape(observation);
      const parts = z.object({ raw: z.number(), normalized: z.number(), components: z.object() });
      return z.union([outcome, outcome.extend({ reward: parts })]);
    },
    async answer({ episodes, body }) {
      const { action, episode_id, step_index } = check(stepShape, body);
      const session = episodes.findToStep(episode_id);
      const { channel } = session.episode.problem.environment;
      const numbered = typeof action === "number";
      if (numbered && channel !== "refactor") {
        throw invalid("only a refactor task takes a number as its action; send an object");
      }
      const read = numbered
        ? readAction(channel, { action }, [])
        : readAction(channel, action, ["action"]);
      const outcome = stepOutcome(await session.step(read, step_index ?? undefined));
      return numbered ? scripts.numberedStepReply(session, outcome) : outcome;
    },
  },
  {
    method: "GET",
    path: "/state",
    summary: "Describe an episode, with all that /reset needs to replay it",
    reply: ({ state }) => state,
    answer: (call) => named(call).state(),
  },
  {
    method: "POST",
    path: "/grade",
    summary: "Score an episode as it stands, or a `task_id` with `actions`",
    request: () => resetShape,
    reply: () => messageShape(pb.GradeResponseSchema),
    async answer(call) {
      const { body, episodes } = call;
      if (!isObject(body) || !body.task_id) return named(call).grade();
      const { $typeName: _reset, ...fields } = episodes.mount.request(body);
      const grade = await episodes.service.grade(create(pb.GradeRequestSchema, fields));
      return encode(pb.GradeResponseSchema, grade);
    },
  },
  {
    method: "POST",
    path: "/close",
    summary: "Free an episode",
    request: () => episodeShape,
    async answer(call) {
      await named(call).close();
      return {};
    },
  },
  {
    method: "GET",
    path: "/tasks",
    summary: "List the tasks, each with the code of its current problem",
    answer: ({ episodes }) => scripts.listTasks(episodes),
  },
  {
    method: "POST",
    path: "/tasks/{task_id}/grade",
    summary: "Score refactored code",
    request: () => scripts.submissionShape,
    reply: () => z.object({ task_id: z.string(), score: z.number(), passed: z.boolean() }),
    answer: ({ episodes, taskId, body }) => scripts.gradeCode(episodes, taskId, body),
  },
  {
    method: "GET",
    path: "/schema",
    summary: "JSON Schemas of the action, observation and state",
    answer: ({ episodes }) => schemas(episodes.mount),
  },
  {
    method: "GET",
    path: "/metadata",
    summary: "The environment's name and description",
    answer: ({ episodes }) => metadata(episodes.mount),
  },
  {
    method: "GET",
    path: "/openapi.json",
    summary: "This document",
    answer: ({ episodes }) => openApi(episodes.mount, ROUTES),
  },
];
