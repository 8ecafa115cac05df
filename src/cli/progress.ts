/** Where there is no terminal to redraw, a line is logged this often. */
const LOG_EVERY_MS = 5000;
const REDRAW_EVERY_MS = 100;

/** Returns a function that reports how far some work has got, on standard error. */
export function progress(label: string): (done: number, total: number) => void {
  const { stderr } = process;
  let shownAt = performance.now();
  return (done, total) => {
    const finished = done === total;
    const interval = stderr.isTTY ? REDRAW_EVERY_MS : LOG_EVERY_MS;
    if (!finished && performance.now() - shownAt < interval) return;
    shownAt = performance.now();
    const line = `${label}: ${done}/${total}`;
    stderr.write(stderr.isTTY ? `\r${line}${finished ? "\n" : ""}` : `${line}\n`);
  };
}
