import type { ComponentChild, ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import { highlight } from "./highlight.js";
import { counted } from "./numbers.js";

/** A longer message is cut until the user asks for the rest. */
const SHOWN_LENGTH = 20_000;

/** One turn of a conversation, character for character. The children go in its heading. */
export function Message(props: {
  from: "environment" | "model";
  title: string;
  text: string;
  children?: ComponentChildren;
}) {
  const { from, title, text, children } = props;
  const [whole, setWhole] = useState<string>();
  const shown = whole === text ? text : text.slice(0, SHOWN_LENGTH);
  const pieces = useMemo(() => colourFences(shown), [shown]);
  return (
    <div class={`message from-${from}`}>
      <header>
        <span class="label">{title}</span>
        {children}
      </header>
      {text ? <pre>{pieces}</pre> : <p class="hint">Empty.</p>}
      {shown.length < text.length && (
        <button type="button" class="button" onClick={() => setWhole(text)}>
          Show all {counted(text.length, "character")}
        </button>
      )}
    </div>
  );
}

function colourFences(text: string): ComponentChild[] {
  if (text.length > SHOWN_LENGTH) return [text];
  const pieces: ComponentChild[] = [];
  let [end, language] = [0, ""];
  for (const { 0: fence, 1: name = "", index } of text.matchAll(/^`{3,}(\w*)$/gm)) {
    pieces.push(highlight(text.slice(end, index), language), <span class="comment">{fence}</span>);
    [end, language] = [index + fence.length, name];
  }
  return [...pieces, highlight(text.slice(end), language)];
}
