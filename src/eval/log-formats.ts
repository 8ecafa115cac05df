import type { Trajectory } from "./trajectory.js";

/** The score from which an episode counts as a success. */
const SUCCESS_SCORE = 0.8;

/** The values of `--log-format`: the lines for one finished episode. */
export const LOG_FORMATS = {
  steps(played: Trajectory): string[] {
    let total = 0;
    const steps = played.steps.flatMap((step, index) => {
      total += step.reward;
      return [
        `Step ${index + 1}: ${step.phase}`,
        `  Response: ${oneLine(step.action)}`,
        ...(step.error === null ? [] : [`  Fallback: ${oneLine(step.error)}`]),
        `  Reward: ${formatReward(step.reward)}`,
        `  Feedback: ${oneLine(step.feedback)}`,
        `  Total: ${formatReward(total)}`,
      ];
    });
    return [
      `Episode: ${played.task_id}, seed ${played.seed}`,
      ...steps,
      `Final score: ${played.score.toFixed(3)}`,
      `Steps: ${played.steps.length}`,
      "",
    ];
  },

  openenv({ task_id, environment, model, agent, steps, score }: Trajectory): string[] {
    const rewards = steps.map(({ reward }) => formatReward(reward));
    return [
      `[START] task=${task_id} env=${environment} model=${model ?? agent}`,
      ...steps.map(({ action, error }, index) => {
        const done = index === steps.length - 1;
        const outcome = `reward=${rewards[index]} done=${done} error=${error && oneLine(error)}`;
        return `[STEP] step=${index + 1} action=${oneLine(action)} ${outcome}`;
      }),
      `[END] task=${task_id} success=${score >= SUCCESS_SCORE} steps=${steps.length} score=${score.toFixed(3)} rewards=${rewards.join(",")}`,
    ];
  },
};

/** A JSON string that can neither start a line of its own nor drive a terminal. */
export function oneLine(text: string): string {
  return JSON.stringify(text).replace(
    /[\p{Cc}\p{Zl}\p{Zp}]/gu,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function formatReward(reward: number): string {
  return reward.toFixed(2).replace("-0.00", "0.00");
}
