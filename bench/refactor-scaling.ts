// Checks that refactoring ten times the lines takes at most fifteen times the CPU time.
import { refactorFully } from "../src/environments/refactor/transforms/apply.js";

const [SMALL, LARGE, MOST] = [500, 5000, 15];
const REPEATS = 5;

/** Twenty lines with work for every transform. */
const unit = (id: number) => `def _scale_${id}(number):
    return number * 2
def report_${id}(numbers: list[int], limit: int):
    unused = 0
    tmp = []
    for i in range(len(numbers)):
        if not not numbers[i] > limit:
            tmp.append(_scale_${id}(numbers[i]))
    if False:
        print(tmp)
    t = 0
    for x in numbers:
        t += x
    if tmp:
        if t > limit:
            return True
    if t == len(tmp):
        return True
    else:
        return False
`;
const UNIT_LINES = 20;
const manyFunctions = (lines: number) =>
  Array.from({ length: lines / UNIT_LINES }, (_, id) => unit(id)).join("");
/** The same code in a single scope, where a search through the scope at each site would show. */
const oneFunction = (lines: number) =>
  `def outer():\n${manyFunctions(lines).replace(/^(?=.)/gm, "    ")}`;

function leastMs(code: string): number {
  const times = Array.from({ length: REPEATS }, () => {
    const start = process.cpuUsage();
    if (refactorFully(code) === code) throw new Error("nothing was refactored");
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000;
  });
  return Math.min(...times);
}

for (const [shape, make] of Object.entries({ manyFunctions, oneFunction })) {
  // The large file goes first, so that the small one is not timed on a cold compiler.
  const large = leastMs(make(LARGE));
  const small = leastMs(make(SMALL));
  const ratio = large / small;
  console.log(
    `${shape}: ${SMALL} lines ${small.toFixed(0)} ms, ${LARGE} lines ${large.toFixed(0)} ms, ${ratio.toFixed(1)}x (at most ${MOST}x)`,
  );
  if (ratio > MOST) process.exitCode = 1;
}
