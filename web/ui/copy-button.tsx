import { useEffect, useState } from "preact/hooks";
import { Icon, type IconName } from "./icon.js";

const SHOWN_MS = 1500;

export function CopyButton(props: { label: string; text: string; icon?: IconName }) {
  const { label, text, icon = "copy" } = props;
  const [outcome, setOutcome] = useState("");
  useEffect(() => {
    if (!outcome) return;
    const timer = setTimeout(() => setOutcome(""), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [outcome]);

  return (
    <button
      type="button"
      class="button"
      onClick={async () => setOutcome((await copy(text)) ? "Copied" : "Not copied")}
    >
      <Icon name={outcome === "Copied" ? "check" : icon} />
      <span aria-live="polite">{outcome || label}</span>
    </button>
  );
}

async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // A page on another machine's plain HTTP has no clipboard API.
    const supply = (event: ClipboardEvent) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", supply);
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", supply);
    return copied;
  }
}
