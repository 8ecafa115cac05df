import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { llmAgent } from "../../src/eval/llm-agent.js";
import { formatSummary } from "../../src/eval/summary.js";
import { scratchFiles } from "../support/scratch.js";
import { evaluateAdding } from "./adding.js";
import { type Answer, mockModel, rightSum } from "./mock-model.js";

const file = scratchFiles();
const KEY = "hf_made_up_for_this_test";
const OUTAGE = { status: 503, body: { error: { message: "overloaded" } } };

test("the model gets the whole conversation and the sampling, and tokens are summed", async () => {
  const { requests, variables } = await mockModel(rightSum);
  const agent = llmAgent(
    { ...variables, HF_TOKEN: KEY, API_KEY: "other" },
    { temperature: 0, maxTokens: 9 },
  );
  const { task } = await evaluateAdding({ agent, episodes: 1 });
  expect(task).toMatchObject({ score: { mean: 1 }, prompt_tokens: 20, completion_tokens: 4 });
  expect(requests[1]?.headers.authorization).toBe(`Bearer ${KEY}`);
  expect(requests[1]?.body).toEqual({
    model: "mock",
    temperature: 0,
    max_tokens: 9,
    messages: [
      { role: "user", content: "What is 0 + 0? ✎" },
      { role: "assistant", content: "0" },
      { role: "user", content: "Right. What is 0 + 1? ✎" },
    ],
  });
});

test("episodes run at once", async () => {
  const waiting: (() => void)[] = [];
  const { variables } = await mockModel(async (request) => {
    await new Promise<void>((release) => {
      if (waiting.push(release) === 4) for (const held of waiting.splice(0)) held();
    });
    return rightSum(request);
  });
  expect((await evaluateAdding({ agent: llmAgent(variables) })).task?.score.mean).toBe(1);
});

test("an error that a retry mends is no fallback", async () => {
  const { requests, variables } = await mockModel(
    (request): Answer => (requests.length < 3 ? OUTAGE : rightSum(request)),
  );
  const { task } = await evaluateAdding({ agent: llmAgent(variables), episodes: 1 });
  expect(task).toMatchObject({ score: { mean: 1 }, fallbacks: { unparsable: 0, api_error: 0 } });
});

test.each([
  ["prose", "unparsable", "I would rather not."],
  [
    "no content",
    "unparsable",
    { status: 200, body: { choices: [{ message: { content: null } }] } },
  ],
  ["more text than an action holds", "unparsable", "1".repeat(2_000_000)],
  ["no choices", "api_error", { status: 200, body: { choices: [] } }],
  ["a lasting error", "api_error", OUTAGE],
])("a reply of %s is an empty action, counted as %s", async (_, cause, answer) => {
  const { requests, variables } = await mockModel(() => answer);
  const { task } = await evaluateAdding({ agent: llmAgent(variables), episodes: 1 });
  const fallbacks = { unparsable: 0, api_error: 0, [cause]: 2 };
  expect(task).toMatchObject({ total_reward: { mean: -2 }, fallbacks });
  expect(requests.at(-1)?.body.messages.every(({ content }) => content !== "")).toBe(true);
});

test("an outage is shown apart, and resuming plays its episodes again", async () => {
  let down = true;
  const { variables } = await mockModel((request) =>
    down && request.body.messages[0]?.content.includes("is 1 +") ? OUTAGE : rightSum(request),
  );
  const run = { agent: llmAgent(variables), out: file("outage") };
  const { summary, task } = await evaluateAdding(run);
  expect(task?.score.mean).toBe(0.75);
  expect(formatSummary(summary)).toContain(
    "API errors hit 1 of 4 episodes; the others score 1.000",
  );
  down = false;
  const again = await evaluateAdding(run);
  expect([again.played.map(({ seed }) => seed), again.task?.score.mean]).toEqual([[1], 1]);
});

test("an episode is settled after 50 steps", async () => {
  const { variables } = await mockModel(rightSum);
  const { task } = await evaluateAdding({
    agent: llmAgent(variables),
    taskIds: ["adding/eighty"],
    episodes: 1,
  });
  expect(task).toMatchObject({
    steps: 50,
    score: { mean: 50 / 80 },
    total_reward: { mean: 50 - 30 },
  });
});

test.each([401, 403])(
  "status %i stops the run, naming the variable and not the key",
  async (status) => {
    const { requests, variables } = await mockModel(() => ({
      status,
      body: { error: { message: `bad ${KEY}` } },
    }));
    const run = evaluateAdding({ agent: llmAgent({ ...variables, API_KEY: KEY }), episodes: 100 });
    await expect(run).rejects.toThrow(`rejected the key in API_KEY (${status} bad [key])`);
    expect(requests.length).toBeLessThanOrEqual(4);
  },
);

test("a key that the endpoint echoes reaches no file", async () => {
  const { variables } = await mockModel(({ body }) =>
    body.messages.length === 1
      ? `you sent ${KEY}`
      : { status: 400, body: { error: { message: KEY } } },
  );
  await evaluateAdding({ agent: llmAgent({ ...variables, API_KEY: KEY }), out: file("echo") });
  expect(readFileSync(file("echo"), "utf8")).toContain("400 [key]");
  expect(readFileSync(file("echo"), "utf8")).not.toContain(KEY);
});

test.each([
  [{ API_BASE_URL: "" }, /API_BASE_URL is not set/],
  [{ API_BASE_URL: "127.0.0.1/v1" }, /API_BASE_URL is not an http/],
  [{ API_BASE_URL: "http://me:secret@127.0.0.1/v1" }, /^API_BASE_URL holds a password; put/],
  [{ MODEL_NAME: " " }, /MODEL_NAME is not set/],
  [{ HF_TOKEN: "a\nb" }, /HF_TOKEN holds a character/],
])("%j is refused before any request", async (change, message) => {
  const { variables } = await mockModel(rightSum);
  expect(() => llmAgent({ ...variables, ...change })).toThrow(message);
});
