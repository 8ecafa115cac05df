/**
 * Refactors one problem with the built-in transforms, then grades a rewrite of our own code.
 * Start a server with `npm start`, then run `npx tsx examples/refactor.ts [TARGET]`.
 */
import { Client, Transform } from "codedrill";

const client = new Client(process.argv[2]);

const episode = await client.reset("refactor/full_refactor", { seed: 0 });
while (!episode.done && episode.observation.kind.case === "refactor") {
  const { smells, removable } = episode.observation.kind.value;
  // A transform that would leave some of its smells would have to be paid for twice.
  const worth = removable.map((count, kind) => (count === smells[kind] ? 100 * count : count));
  const transform: Transform = worth.indexOf(Math.max(...worth)) + 1;
  const { reward } = await episode.step({
    refactor: { kind: { case: "transform", value: transform } },
  });
  console.log(`${Transform[transform]}: reward ${reward.toFixed(2)}`);
}
console.log(`transforms: score ${(await episode.grade()).score.toFixed(2)}`);

const sourceCode = `def squares(numbers):
    tmp = []
    for x in numbers:
        tmp.append(x * x)
    return tmp
`;
const rewrite = "def squares(numbers):\n    return [number**2 for number in numbers]\n";
const grade = await client.grade("refactor/full_refactor", {
  sourceCode,
  calls: ["squares([3, 4])", "squares([])"],
  actions: [{ refactor: { kind: { case: "code", value: rewrite } } }],
});
console.log(`rewrite: score ${grade.score.toFixed(2)}`);

await client.close();
