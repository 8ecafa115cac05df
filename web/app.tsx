import { useLayoutEffect, useState } from "preact/hooks";
import { PlayView } from "./play/play-view.js";
import { RunsView } from "./runs/runs-view.js";
import { ThemeButton } from "./ui/theme-button.js";

const RUNS_HASH = "#trajectories";

/** Both views stay mounted, so that open files and drafts outlive a look at the other. */
export function App() {
  const [inRuns, setInRuns] = useState(location.hash === RUNS_HASH);
  // A new object each time: steps change the address with no event, so an old hash can be news.
  const [visit, setVisit] = useState({ hash: location.hash });
  const [playHash, setPlayHash] = useState("");

  useLayoutEffect(() => {
    const follow = ({ oldURL }: HashChangeEvent) => {
      setInRuns(location.hash === RUNS_HASH);
      if (location.hash === RUNS_HASH) setPlayHash(new URL(oldURL).hash);
      else setVisit({ hash: location.hash });
    };
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);

  return (
    <>
      <header class="top-bar">
        <span class="brand">
          <img src="playground/icon.svg" alt="" width={20} height={20} />
          codedrill
        </span>
        <nav aria-label="Views">
          <a
            href={playHash || "#"}
            aria-current={inRuns ? undefined : "page"}
            onClick={(event) => inRuns || event.preventDefault()}
          >
            Play
          </a>
          <a href={RUNS_HASH} aria-current={inRuns ? "page" : undefined}>
            Trajectories
          </a>
        </nav>
        <ThemeButton />
      </header>
      <PlayView visit={visit} hidden={inRuns} />
      <RunsView hidden={!inRuns} />
    </>
  );
}
