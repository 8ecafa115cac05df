import { LRUCache } from "lru-cache";
import type { Transform } from "../../../gen/codedrill/v1/refactor_pb.js";
import type { Awaitable } from "../../core/awaitable.js";
import type { Sandbox } from "../../python/program.js";
import { type Trial, tryOut } from "./behaviour.js";
import { digest, type Problem } from "./problem.js";
import { type Counts, excess, SMELLS, sum } from "./smells/kinds.js";
import { survey } from "./smells/survey.js";
import { applyTransform } from "./transforms/apply.js";

const CACHED_ENTRIES = 65_536;
const CACHED_CHARACTERS = 32 * 1024 * 1024;

/** One version of a problem's code, measured but not run. */
export interface Draft {
  readonly id: string;
  readonly problem: Problem;
  readonly code: string;
  /** Beyond those that the problem allows. */
  readonly smells: Counts;
  readonly complexity: number;
}

/** Makes and runs drafts. It remembers recent ones, which changes no answer, only its cost. */
export class Workshop {
  readonly #drafts = new LRUCache<string, Draft>({
    max: CACHED_ENTRIES,
    maxSize: CACHED_CHARACTERS,
    sizeCalculation: ({ code }) => code.length + 1,
  });
  readonly #trials = new LRUCache<string, Awaitable<Trial>>({ max: CACHED_ENTRIES });

  constructor(readonly sandbox: Sandbox) {}

  draft(problem: Problem, code: string): Draft {
    const id = digest(problem.id + code);
    return this.#remember(id, () => {
      const { smells, complexity } = survey(code, problem);
      return { id, problem, code, smells: excess(smells, problem.allowed), complexity };
    });
  }

  transformed(draft: Draft, transform: Transform): Draft {
    return this.#remember(`${draft.id} ${transform}`, () =>
      this.draft(draft.problem, applyTransform(draft.code, transform)),
    );
  }

  /** How many smells of its own kind each transform would remove. */
  removable(draft: Draft): Counts {
    return SMELLS.map(({ transform }, kind) => {
      const count = draft.smells[kind] ?? 0;
      return count && Math.max(0, count - (this.transformed(draft, transform).smells[kind] ?? 0));
    });
  }

  /** A shortest sequence, of at most `steps` transforms, that leaves the fewest smells. */
  bestPlan(start: Draft, steps: number): Transform[] {
    let best = { draft: start, plan: [] as Transform[] };
    const queue = [best];
    const seen = new Set([start.id]);
    for (const { draft, plan } of queue) {
      if (plan.length === steps) break;
      for (const { transform } of SMELLS) {
        if (sum(best.draft.smells) === 0) return best.plan;
        const next = { draft: this.transformed(draft, transform), plan: [...plan, transform] };
        if (seen.has(next.draft.id)) continue;
        seen.add(next.draft.id);
        queue.push(next);
        if (sum(next.draft.smells) < sum(best.draft.smells)) best = next;
      }
    }
    return best.plan;
  }

  trial({ id, problem, code }: Draft): Awaitable<Trial> {
    const known = this.#trials.get(id);
    if (known) return known;
    const running = tryOut(this.sandbox, problem.behaviour, code);
    this.#trials.set(id, running);
    running.then(
      (trial) => this.#trials.set(id, trial),
      () => this.#trials.delete(id),
    );
    return running;
  }

  #remember(key: string, make: () => Draft): Draft {
    let draft = this.#drafts.get(key);
    if (!draft) {
      draft = make();
      this.#drafts.set(key, draft);
    }
    return draft;
  }
}
