// Reviews one snippet. Usage: npx tsx examples/review.ts [TARGET]
import { Client, ReviewPhase, RiskLevel } from "codedrill";

const client = new Client(process.argv[2]);
// Seed 0 of this task opens with a function that should add two numbers.
const episode = await client.reset("review/classic", { seed: 0 });
const { kind } = episode.observation;
const code = kind.case === "review" ? kind.value.code : "";

// An action is a model's raw text, or a typed message.
const detect = await episode.step('I think it is {"detected_issues": ["wrong operator"]}');
console.log(`detect ${detect.reward}`);
const risk = await episode.step({
  review: { actionType: ReviewPhase.RISK, riskLevel: RiskLevel.MEDIUM },
});
console.log(`risk ${risk.reward}`);
const fix = await episode.step({
  review: { actionType: ReviewPhase.FIX, fixedCode: code.replace(" - ", " + ") },
});
console.log(`fix ${fix.reward}`);

// Two snippets are left, and grading counts them as wrong.
console.log(`score ${(await episode.grade()).score.toFixed(2)}`);
await client.close();
