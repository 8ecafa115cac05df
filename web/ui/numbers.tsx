/** With its sign, and a real minus. */
export function signed(value: number, digits = 2): string {
  const size = Math.abs(value).toFixed(digits);
  return Number(size) === 0 ? size : `${value < 0 ? "−" : "+"}${size}`;
}

export function counted(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

export function tone(value: number): string {
  return value > 0 ? "gain" : value < 0 ? "loss" : "level";
}

export function Signed({ value, digits = 2 }: { value: number; digits?: number }) {
  return (
    <span class={`number ${tone(Number(value.toFixed(digits)))}`}>{signed(value, digits)}</span>
  );
}

/** A share of one, beside a number that says the same. */
export function Bar({ share, side = "" }: { share: number; side?: string }) {
  return (
    <span class={`bar ${side}`} aria-hidden="true">
      <span style={{ width: `${100 * Math.min(Math.max(share, 0), 1)}%` }} />
    </span>
  );
}
