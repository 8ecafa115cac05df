import type { Language } from "../../../../src/environments/audit/services/dialect.js";
import type { SplitName } from "../../../../src/environments/audit/services/library.js";
import type { RunningService } from "./running-service.js";

/** One site of a running service. It does not say whether the site is a finding. */
export interface Subject extends RunningService {
  readonly language: Language;
  readonly split: SplitName;
  readonly url: string;
  readonly items: string;
  readonly pair: readonly [string, string];
}

/** How to confirm the label of one kind of site. */
export interface Proof {
  /** Asserts that the feature does its job for a rightful user, and turns away a visitor. */
  works(subject: Subject): Promise<void>;
  /** Whether the flaw shows. */
  shows(subject: Subject): Promise<boolean>;
}

/** Tries the inputs one after another. */
export async function someOf<T>(inputs: readonly T[], test: (input: T) => Promise<boolean>) {
  for (const input of inputs) if (await test(input)) return true;
  return false;
}
