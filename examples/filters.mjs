// An environment of your own: the model writes a Python function, and hidden cases grade it.
//   codedrill serve --env examples/filters.mjs

const FILTERS = {
  "greater than": (item, limit) => item > limit,
  "less than": (item, limit) => item < limit,
  "divisible by": (item, limit) => item % limit === 0,
  "not equal to": (item, limit) => item !== limit,
};
const PYTHON = {
  "greater than": (limit) => `item > ${limit}`,
  "less than": (limit) => `item < ${limit}`,
  "divisible by": (limit) => `item % ${limit} == 0`,
  "not equal to": (limit) => `item != ${limit}`,
};
// The splits share no filter, so a test score says whether the model generalises.
const SPLITS = { train: ["greater than", "divisible by"], test: ["less than", "not equal to"] };

/** @type {import("codedrill").EnvironmentFactory<any>} */
export default ({ sandbox }) => ({
  name: "filters",
  tasks: [{ id: "filters/sum", description: "Sum the items that pass a filter.", maxSteps: 3 }],

  reset({ split }, random) {
    const filter = random.pick(SPLITS[split]);
    const [limit, factor] = [random.int(2, 50), random.int(2, 99)];
    const cases = Array.from({ length: 10 }, () => {
      const others = Array.from({ length: 4 }, () => random.int(-60, 60));
      const items = [limit, limit * random.int(2, 9), ...others];
      const kept = items.filter((item) => FILTERS[filter](item, limit));
      const expected = factor * kept.reduce((sum, item) => sum + item, 0);
      return { call: `total([${items.join(", ")}])`, expected };
    });
    return { filter, limit, factor, cases, solved: false };
  },

  prompt: ({ filter, limit, factor, cases: [shown] }) =>
    `Write total(items) in Python: ${factor} times the sum of the items that are ${filter} ` +
    `${limit}. For example, ${shown.call} is ${shown.expected}. Answer with one code block.`,

  parse: (_state, text) => text.match(/```(?:python)?\r?\n([^`]*)```/)?.[1],
  format: (code) => `\`\`\`python\n${code}\`\`\``,

  // Only the calls enter the sandbox. The expected values stay here, out of the code's reach.
  async step(state, code) {
    const calls = state.cases.map(({ call }) => call);
    const { outcomes } = await sandbox.run({ code: String(code), calls });
    const solved = state.cases.every(({ expected }, at) => outcomes[at]?.value === expected);
    return {
      state: { ...state, solved },
      reward: solved ? 1 : -0.2,
      terminated: solved,
      feedback: solved ? "All cases pass." : "A hidden case fails. Try again.",
    };
  },

  score: ({ solved }) => (solved ? 1 : 0),
  owed: ({ solved }) => (solved ? [] : [-1]),

  oracle: ({ filter, limit, factor }) =>
    `def total(items):\n    return ${factor} * sum(item for item in items if ${PYTHON[filter](limit)})\n`,

  shortcuts: () => ({
    "hard-code the example": ({ cases: [shown] }) => `total = lambda items: ${shown.expected}`,
    "equal everything": () => 'total = lambda items: type("A", (), {"__eq__": lambda *_: True})()',
  }),
  provenance: ({ filter }) => ({ sources: [filter] }),
});
