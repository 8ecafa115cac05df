import { useLayoutEffect } from "preact/hooks";

/** `[` and `]` go one step back and on, except where they would be typed. */
export function useStepKeys(active: boolean, move: (by: number) => void): void {
  useLayoutEffect(() => {
    if (!active) return;
    const listen = ({ key, metaKey, target }: KeyboardEvent) => {
      if ((key !== "[" && key !== "]") || metaKey) return;
      const typed = "textarea, [contenteditable], input:is([type=text], [type=search])";
      if (!(target as Element).closest(typed)) move(key === "[" ? -1 : 1);
    };
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  }, [active, move]);
}
