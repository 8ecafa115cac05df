/** Rows as lines of a terminal. The columns in `left` are set left, and the others right. */
export function table(rows: readonly (readonly string[])[], left = [0]): string[] {
  const width = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows.map((row) =>
    row
      .map((cell, at) => (left.includes(at) ? cell.padEnd(width(at)) : cell.padStart(width(at))))
      .join("  ")
      .trimEnd(),
  );
}
