export interface Estimate {
  readonly mean: number;
  /** Half the width of the 95% Student's t interval. One value gives none. */
  readonly margin: number | null;
}

/** The 97.5th percentile of Student's t for 1 to 4 degrees of freedom, where the series is poor. */
const SMALL_SAMPLES = [12.706, 4.303, 3.182, 2.776];

export function mean(values: readonly number[]): number {
  return rounded(values.reduce((sum, value) => sum + value, 0) / values.length);
}

export function estimate(values: readonly number[]): Estimate {
  const centre = mean(values);
  const freedom = values.length - 1;
  if (freedom < 1) return { mean: centre, margin: null };
  const variance = values.reduce((sum, value) => sum + (value - centre) ** 2, 0) / freedom;
  const margin = criticalValue(freedom) * Math.sqrt(variance / values.length);
  return { mean: centre, margin: rounded(margin) };
}

/** The Cornish-Fisher series about the normal percentile, good to 0.001 from 5 degrees on. */
function criticalValue(n: number): number {
  return (
    SMALL_SAMPLES[n - 1] ?? 1.95996 + (2.37227 + (2.8225 + (2.55585 + 1.58953 / n) / n) / n) / n
  );
}

/** Drops binary error, so that the mean of equal scores is that score. */
function rounded(value: number): number {
  return Number(value.toFixed(9));
}
