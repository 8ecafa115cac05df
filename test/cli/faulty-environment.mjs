// A careless environment: it leaves a timer running, and its step throws the policy's own text.
setInterval(() => {}, 1000);

export default {
  name: "faulty",
  tasks: [{ id: "faulty/throw", description: "Throws.", maxSteps: 1 }],
  reset: () => ({}),
  step(_, text) {
    throw new Error(text);
  },
  score: () => 0,
  prompt: () => "Say anything.",
  oracle: () => "",
};
