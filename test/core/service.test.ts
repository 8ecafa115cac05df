import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { Split } from "../../gen/codedrill/v1/environment_pb.js";
import { Code } from "../../src/core/errors.js";
import * as limits from "../../src/core/limits.js";
import { COUNTER_STEPS, move, COUNTER_TASK as taskId, totalOf } from "../support/counter.js";
import { serveCounter } from "../support/server.js";

const text = (value: string) => ({ kind: { case: "text" as const, value } });
const refusal = (code: Code, words: string | number) => ({
  code,
  rawMessage: expect.stringContaining(String(words)),
});

describe("Reset", () => {
  test("an unknown task is refused with the nearest name", async () => {
    const { rpc } = await serveCounter();
    await expect(rpc.reset({ taskId: "counter/ad" })).rejects.toMatchObject(
      refusal(Code.NotFound, 'did you mean "counter/add"?'),
    );
  });

  test("repeating a request with an id is harmless, and another request cannot take the id", async () => {
    const { rpc, store } = await serveCounter();
    await rpc.reset({ taskId, episodeId: "mine" });
    await rpc.step({ episodeId: "mine", action: move({ add: 2 }) });
    expect(totalOf((await rpc.reset({ taskId, episodeId: "mine" })).observation)).toBe(2);
    await expect(rpc.reset({ taskId, episodeId: "mine", seed: 1 })).rejects.toMatchObject({
      code: Code.AlreadyExists,
    });
    expect(store.size).toBe(1);
  });

  test.each([
    [{ revision: 6 }, Code.FailedPrecondition, "revision 7"],
    [{ packDigest: "abc" }, Code.FailedPrecondition, "same pack"],
    [{ split: 9 as Split }, Code.InvalidArgument, "unknown split"],
    [{ sourceCode: "x = 1" }, Code.InvalidArgument, "takes no source_code"],
    [{ calls: ["f()"] }, Code.InvalidArgument, "need source_code"],
    [{ actions: [move({ stop: true }), move({})] }, Code.FailedPrecondition, "ended after 1"],
    [
      { actions: Array(COUNTER_STEPS + 1).fill(move({})) },
      Code.InvalidArgument,
      `limit is ${COUNTER_STEPS}`,
    ],
    [
      { sourceCode: "x".repeat(limits.MAX_CODE_BYTES + 1) },
      Code.InvalidArgument,
      limits.MAX_CODE_BYTES,
    ],
    [
      { sourceCode: "x", calls: Array(limits.MAX_CALLS + 1).fill("x") },
      Code.InvalidArgument,
      limits.MAX_CALLS,
    ],
    [{ episodeId: "x".repeat(200) }, Code.InvalidArgument, limits.MAX_EPISODE_ID_LENGTH],
    [
      { sourceCode: "x".repeat(limits.MAX_MESSAGE_BYTES + 1) },
      Code.ResourceExhausted,
      limits.MAX_MESSAGE_BYTES,
    ],
  ])("bad request %# names its cause and leaves no episode", async (fields, code, words) => {
    const { rpc, store } = await serveCounter();
    await expect(rpc.reset({ taskId, ...fields })).rejects.toMatchObject(refusal(code, words));
    expect(store.size).toBe(0);
  });

  test("State holds all that is needed to replay any episode", async () => {
    const { rpc } = await serveCounter();
    const moves = fc.array(
      fc.nat(9).chain((add) => fc.constantFrom<object>(move({ add }), text(`${add}`))),
      { maxLength: COUNTER_STEPS },
    );
    const property = fc.asyncProperty(
      fc.nat(),
      fc.boolean(),
      moves,
      async (seed, render, actions) => {
        const { episodeId } = await rpc.reset({ taskId, seed, render, split: Split.TEST });
        for (const action of actions) await rpc.step({ episodeId, action });
        const { $typeName, ...state } = await rpc.state({ episodeId });
        await rpc.close({ episodeId });
        const again = await rpc.reset(state);
        expect([again.observation, again.done]).toEqual([state.observation, state.done]);
        expect(await rpc.state({ episodeId })).toEqual({ $typeName, ...state });
        await rpc.close({ episodeId });
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 20 });
  });
});

describe("Step", () => {
  test("a step that times out and is sent again is applied once", async () => {
    const { rpc, open } = await serveCounter();
    const { episodeId } = await rpc.reset({ taskId });
    const request = { episodeId, stepIndex: 0, action: move({ add: 3, gate: "slow" }) };
    await expect(rpc.step(request, { timeoutMs: 100 })).rejects.toMatchObject({
      code: Code.DeadlineExceeded,
    });
    const retry = rpc.step(request);
    open("slow");
    expect(await retry).toEqual(await rpc.step(request));
    expect(await rpc.state({ episodeId })).toMatchObject({ stepCount: 1, totalReward: 3 });
  });

  test.each([
    [{ stepIndex: 0, action: move({ add: 9 }) }, Code.FailedPrecondition, "another action"],
    [{ stepIndex: 2, action: move({}) }, Code.FailedPrecondition, "the next is 1"],
    [{}, Code.InvalidArgument, "no action"],
    [{ action: {} }, Code.InvalidArgument, "an empty action"],
    [
      { action: { kind: { case: "review" as const, value: {} } } },
      Code.InvalidArgument,
      'a "review" action',
    ],
    [
      { action: text("x".repeat(limits.MAX_ACTION_BYTES)) },
      Code.InvalidArgument,
      limits.MAX_ACTION_BYTES,
    ],
    [{ action: move({ fail: true }) }, Code.Internal, "broke"],
    [{ episodeId: "other", action: move({}) }, Code.NotFound, "unknown episode"],
  ])("bad step %# names its cause and changes nothing", async (fields, code, words) => {
    const { rpc } = await serveCounter();
    const { episodeId } = await rpc.reset({ taskId, actions: [move({ add: 1 })] });
    const before = await rpc.state({ episodeId });
    await expect(rpc.step({ episodeId, ...fields })).rejects.toMatchObject(refusal(code, words));
    expect(await rpc.state({ episodeId })).toEqual(before);
  });

  test("the last step allowed truncates, settles and scores, and none may follow", async () => {
    const { rpc } = await serveCounter();
    const { episodeId } = await rpc.reset({
      taskId,
      actions: Array(COUNTER_STEPS - 1).fill(move({})),
    });
    const request = { episodeId, stepIndex: COUNTER_STEPS - 1, action: move({ add: 50 }) };
    expect(await rpc.step(request)).toMatchObject({
      reward: 49,
      truncated: true,
      terminated: false,
      score: 0.5,
    });
    expect((await rpc.step(request)).reward).toBe(49);
    expect((await rpc.grade({ episodeId })).totalReward).toBe(49);
    await expect(rpc.step({ episodeId, action: move({}) })).rejects.toMatchObject({
      code: Code.FailedPrecondition,
    });
  });

  test("an episode's actions stay small enough to replay", async () => {
    const { rpc } = await serveCounter();
    const action = text("x".repeat(2 ** 20));
    const { episodeId } = await rpc.reset({ taskId, actions: [action, action] });
    await expect(rpc.step({ episodeId, action })).rejects.toMatchObject(
      refusal(Code.InvalidArgument, limits.MAX_HISTORY_BYTES),
    );
  });
});

describe("Grade", () => {
  test("it settles a copy of an unfinished episode, as it does a submission", async () => {
    const { rpc, store } = await serveCounter();
    const actions = [move({ add: 10 })];
    const { episodeId } = await rpc.reset({ taskId, actions });
    const grade = await rpc.grade({ episodeId });
    expect(grade).toMatchObject({ score: 0.1, rewards: [10, -1], totalReward: 9 });
    expect(await rpc.grade({ taskId, actions })).toEqual(grade);
    expect([store.size, (await rpc.state({ episodeId })).done]).toEqual([1, false]);
    await expect(rpc.grade({ episodeId, actions })).rejects.toMatchObject(
      refusal(Code.InvalidArgument, "not both"),
    );
  });
});

describe("Fork and Close", () => {
  test("copies are independent, and outlive their parent", async () => {
    const { rpc } = await serveCounter();
    const { episodeId } = await rpc.reset({ taskId, seed: 10 });
    const { episodeIds } = await rpc.fork({ episodeId, count: 3 });
    await rpc.close({ episodeId });
    await rpc.close({ episodeId });
    const steps = await Promise.all(
      episodeIds.map((id, add) => rpc.step({ episodeId: id, action: move({ add }) })),
    );
    expect(steps.map((step) => totalOf(step.observation))).toEqual([10, 11, 12]);
  });

  test("a fork past a limit makes no copy at all", async () => {
    const { rpc, store } = await serveCounter({ maxEpisodes: 3 });
    const { episodeId } = await rpc.reset({ taskId });
    await expect(rpc.fork({ episodeId, count: 2000 })).rejects.toMatchObject(
      refusal(Code.InvalidArgument, limits.MAX_FORK_COUNT),
    );
    await expect(rpc.fork({ episodeId, count: 3 })).rejects.toMatchObject(
      refusal(Code.ResourceExhausted, "the limit is 3"),
    );
    expect(store.size).toBe(1);
  });
});

describe("the store", () => {
  test("a full server refuses a Reset until an episode is closed", async () => {
    const { rpc } = await serveCounter({ maxEpisodes: 1 });
    const { episodeId } = await rpc.reset({ taskId });
    await expect(rpc.reset({ taskId })).rejects.toMatchObject(
      refusal(Code.ResourceExhausted, "live episodes"),
    );
    await rpc.close({ episodeId });
    await rpc.reset({ taskId });
  });

  test("retained bytes are capped, and all come back", async () => {
    const { rpc, store } = await serveCounter({ maxRetainedBytes: 200_000 });
    const { episodeId } = await rpc.reset({ taskId });
    const action = text("x".repeat(100_000));
    await rpc.step({ episodeId, action });
    await expect(rpc.step({ episodeId, action })).rejects.toMatchObject(
      refusal(Code.ResourceExhausted, 200_000),
    );
    await rpc.close({ episodeId });
    expect(store.retainedBytes).toBe(0);
  });

  test("an idle episode expires, but not while it is being graded", async () => {
    const { rpc, store, open } = await serveCounter({ idleSeconds: 1 });
    const slow = rpc
      .reset({ taskId })
      .then(({ episodeId }) => rpc.step({ episodeId, action: move({ gate: "slow" }) }));
    const idle = await rpc.reset({ taskId });
    await vi.waitFor(() => expect(store.size).toBe(1), 60_000);
    await expect(rpc.state({ episodeId: idle.episodeId })).rejects.toMatchObject(
      refusal(Code.NotFound, "idle for 1 s"),
    );
    store.expireIdle(Infinity);
    expect(store.size).toBe(1);
    open("slow");
    await slow;
  });
});
