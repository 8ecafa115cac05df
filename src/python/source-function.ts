/** Correct Python with a description and cases: what review and refactor problems are made from. */
export interface SourceFunction {
  /** Unique in its corpus or pack. Splits are drawn by it. */
  readonly id: string;
  readonly description: string;
  /** The function that `calls` call. `code` may hold helpers beside it. */
  readonly entryPoint: string;
  readonly code: string;
  /** Expressions such as `area(2, 3)`. Running them on `code` gives the expected outcomes. */
  readonly calls: readonly string[];
}
