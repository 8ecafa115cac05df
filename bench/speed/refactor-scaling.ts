/** Prints each run's CPU time on a large file over a small one's. Usage: refactor-scaling.ts RUNS */
import { refactorFully } from "../../src/environments/refactor/transforms/apply.js";

const [SMALL, LARGE] = [500, 5000];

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
/** No file repeats, since the trees of short ones are cached. */
let nextId = 10_000;
const manyFunctions = (lines: number) =>
  Array.from({ length: lines / UNIT_LINES }, () => unit(nextId++)).join("");
/** The same code in a single scope, where a search through the scope at each site would show. */
const oneFunction = (lines: number) =>
  `def outer():\n${manyFunctions(lines).replace(/^(?=.)/gm, "    ")}`;

/** The mean over the same number of lines, whatever the size, so that both meet the collector. */
function cpuTime(make: (lines: number) => string, lines: number): number {
  const files = Array.from({ length: LARGE / lines }, () => make(lines));
  const start = process.cpuUsage();
  for (const code of files) {
    if (refactorFully(code) === code) throw new Error("nothing was refactored");
  }
  const { user, system } = process.cpuUsage(start);
  return (user + system) / files.length;
}

function ratios(make: (lines: number) => string): number[] {
  const ratio = () => cpuTime(make, LARGE) / cpuTime(make, SMALL);
  // The first run warms the compiler.
  return Array.from({ length: Number(process.argv[2]) + 1 }, ratio).slice(1);
}

console.log(
  JSON.stringify({ "many functions": ratios(manyFunctions), "one scope": ratios(oneFunction) }),
);
