/** The longest sweeps take a sample, so that CI stays short. `CODEDRILL_SWEEP=1` runs them whole. */
export function sampleOf<T>(all: readonly T[], count: number): readonly T[] {
  return process.env.CODEDRILL_SWEEP ? all : all.slice(0, count);
}
