// A careless environment: it leaves a timer running, and its step throws the policy's own text.
setInterval(() => {}, 1000);

export default {
  name: "faulty",
  channel: "custom",
  tasks: [
    { id: "faulty/throw", difficulty: "easy", description: "Throws.", maxSteps: 1, revision: 1 },
  ],
  reset: () => ({}),
  step(_, action) {
    throw new Error(action.text);
  },
  settle: () => ({ score: 0, criteria: [], owed: [] }),
  observe: () => ({}),
  prompt: () => "Say anything.",
  update: () => "",
  parse: (_, text) => ({ text }),
  format: ({ text }) => text,
  oracle: () => ({ text: "" }),
  randomAction: () => ({ text: "" }),
  provenance: () => ({ sources: [], labels: {} }),
};
