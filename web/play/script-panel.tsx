import { useMemo } from "preact/hooks";
import { serverHasToken, serverUrl } from "../server.js";
import { Code } from "../ui/code.js";
import { CopyButton } from "../ui/copy-button.js";
import type { Episode } from "./episode.js";
import { curlScript, pythonScript } from "./scripts.js";

export function ScriptPanel(props: { language: "Python" | "curl"; episode: Episode; at: number }) {
  const { language, episode, at } = props;
  const script = useMemo(() => {
    const link = { ...episode, actions: episode.actions.slice(0, at) };
    const server = { url: serverUrl, hasToken: serverHasToken };
    return language === "Python"
      ? pythonScript(link, server)
      : curlScript(link, server, `curl-${Math.random().toString(36).slice(2, 10)}`);
  }, [language, episode, at]);

  return (
    <div class="panel">
      <section class="card">
        <header>
          <h2>This episode in {language}</h2>
          {serverHasToken && <span class="hint">Set CODEDRILL_TOKEN first.</span>}
          <CopyButton label="Copy" text={script} />
        </header>
        <Code code={script} language={language === "Python" ? "python" : "shell"} />
      </section>
    </div>
  );
}
