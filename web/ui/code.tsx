import { useMemo } from "preact/hooks";
import { highlightLines } from "./highlight.js";

/** Long lines wrap, so there is nothing to scroll sideways, on a phone or by keyboard. */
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
  return <div class="code">{rows}</div>;
}
