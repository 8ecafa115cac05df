import { useState } from "preact/hooks";
import type { StageProps } from "./episode.js";

/** Sends raw text, which the server parses as it would a model's. The caller keys it by step. */
export function ReplyForm({ act }: Pick<StageProps, "act">) {
  const [text, setText] = useState("");
  const send = (event: Event) => {
    event.preventDefault();
    act({ case: "text", value: text });
  };
  return (
    <form class="reply" onSubmit={send}>
      <textarea
        aria-label="Reply as the model"
        placeholder="Reply as the model would. The server parses the text."
        data-next
        rows={3}
        spellcheck={false}
        value={text}
        onInput={({ currentTarget }) => setText(currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) send(event);
        }}
      />
      <button type="submit" class="button primary">
        Send
      </button>
    </form>
  );
}
