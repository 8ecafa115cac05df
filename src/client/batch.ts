import { CodedrillError } from "../core/errors.js";

/** Some calls of a batch failed. The code is that of the first. */
export class BatchError<T = unknown> extends CodedrillError {
  constructor(
    first: CodedrillError,
    /** For each call in order, its result or its own error. */
    readonly results: readonly (T | CodedrillError)[],
  ) {
    const failed = results.filter((result) => result instanceof CodedrillError).length;
    const where = `${failed} of ${results.length} calls failed, first at index ${results.indexOf(first)}`;
    super(first.code, `${where}: ${first.message}`, { cause: first });
  }
}

/** Waits for every call, so that one failure loses no other's result. */
export async function settleBatch<T>(calls: readonly Promise<T>[]): Promise<T[]> {
  const results = await Promise.all(calls.map((call) => call.catch(CodedrillError.from)));
  const first = results.find((result) => result instanceof CodedrillError);
  if (first instanceof CodedrillError) throw new BatchError(first, results);
  return results as T[];
}
