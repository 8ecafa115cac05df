const MOVES = new Map([
  ["ArrowUp", -1],
  ["ArrowDown", 1],
  ["PageUp", -20],
  ["PageDown", 20],
  ["Home", -Infinity],
  ["End", Infinity],
]);

/** For the rows of a long list, which is one tab stop: the arrow keys move among them. */
export function moveAmongRows(event: KeyboardEvent): void {
  const by = MOVES.get(event.key);
  if (by === undefined) return;
  event.preventDefault();
  const row = event.currentTarget as HTMLElement;
  const all = row.closest(".scroller")?.querySelectorAll<HTMLElement>(".row, .line") ?? [];
  const rows = [...all].filter((each) => each.checkVisibility() && !each.matches(":disabled"));
  rows[Math.min(Math.max(rows.indexOf(row) + by, 0), rows.length - 1)]?.focus();
}
