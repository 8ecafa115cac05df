import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { highlightLines } from "./highlight.js";

export function Code({ code, language }: { code: string; language: string }) {
  const rows = useMemo(
    () =>
      highlightLines(code.replace(/\n$/, ""), language).map((line, index) => (
        <div class="line" key={index}>
          <span class="gutter" data-text={index + 1} />
          <code>{line}</code>
        </div>
      )),
    [code, language],
  );
  return <Lines>{rows}</Lines>;
}

export function Lines({ children }: { children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div class="code" tabIndex={0}>
      {children}
    </div>
  );
}
