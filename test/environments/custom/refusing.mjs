import { Code, CodedrillError } from "codedrill";

export default {
  name: "refusing",
  tasks: [{ id: "refusing", description: "Has no problems.", maxSteps: 1 }],
  reset({ seed }) {
    throw new CodedrillError(Code.OutOfRange, `there is no problem ${seed}`);
  },
  step: (state) => ({ state, reward: 0, terminated: true }),
  score: () => 0,
  prompt: () => "",
  oracle: () => "",
};
