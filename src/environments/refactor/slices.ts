/** Work that may be put down wherever it yields. Its result never depends on when that happens. */
export type Job<T> = Generator<void, T, void>;

/** Jobs together get this much of each turn of the event loop, and the piece that passes it. */
const SLICE_MS = 1;
/** Most jobs end within this many slices. A longer one then goes to the back of the queue. */
const SLICES_IN_A_ROW = 16;

/** Each entry runs one piece of its job, and says whether the job has ended. */
const queue: (() => boolean)[] = [];
let slicesInARow = 0;

/** Runs a job between other events, so that no number of fresh problems holds up other episodes. */
export function inSlices<T>(job: Job<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const advance = () => {
      try {
        const piece = job.next();
        if (piece.done) resolve(piece.value);
        return piece.done === true;
      } catch (error) {
        reject(error);
        return true;
      }
    };
    if (queue.push(advance) === 1) setImmediate(runSlice);
  });
}

function runSlice(): void {
  const end = performance.now() + SLICE_MS;
  while (queue[0] && performance.now() < end) {
    if (!queue[0]()) continue;
    queue.shift();
    slicesInARow = 0;
  }
  if (++slicesInARow % SLICES_IN_A_ROW === 0) queue.push(...queue.splice(0, 1));
  if (queue.length > 0) setImmediate(runSlice);
}

/** Runs a job to its end at once. */
export function atOnce<T>(job: Job<T>): T {
  for (;;) {
    const piece = job.next();
    if (piece.done) return piece.value;
  }
}
