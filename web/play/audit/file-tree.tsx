import { moveAmongRows } from "../../ui/arrow-keys.js";
import { Icon } from "../../ui/icon.js";
import type { Notebook, Place } from "./notebook.js";

interface TreeProps {
  readonly notebook: Notebook;
  readonly current?: string;
  readonly done: boolean;
  open(place: Place): void;
}

export function FileTree(props: TreeProps) {
  return (
    <nav class="file-tree scroller" aria-label="Files">
      <Folder {...props} prefix="" />
    </nav>
  );
}

function Folder({ prefix, ...tree }: TreeProps & { prefix: string }) {
  const { notebook, current, done, open } = tree;
  const inside = notebook.paths
    .filter((path) => path.startsWith(prefix))
    .map((path) => path.slice(prefix.length));
  const folders = new Set(inside.flatMap((rest) => /^[^/]+(?=\/)/.exec(rest) ?? []));
  return (
    <ul>
      {inside
        .filter((rest) => !rest.includes("/"))
        .map((name) => {
          const path = prefix + name;
          const read = notebook.files.has(path);
          return (
            <li key={name}>
              <button
                type="button"
                class={read ? "row read" : "row"}
                title={path}
                data-next
                tabIndex={
                  path === (current ?? notebook.paths.find((each) => !each.includes("/"))) ? 0 : -1
                }
                onKeyDown={moveAmongRows}
                aria-current={path === current ? "true" : undefined}
                disabled={done && !read}
                onClick={() => open({ path })}
              >
                <Icon name={notebook.flags.some((flag) => flag.path === path) ? "flag" : "file"} />
                <span>{name}</span>
                {read && <Icon name="check" />}
              </button>
            </li>
          );
        })}
      {[...folders].map((name) => (
        <li key={`${name}/`}>
          <details open>
            {/* biome-ignore lint/a11y/noStaticElementInteractions: a summary is a button */}
            <summary class="row" tabIndex={prefix ? -1 : 0} onKeyDown={moveAmongRows}>
              <Icon name="folder" />
              <span>{name}</span>
            </summary>
            <Folder {...tree} prefix={`${prefix}${name}/`} />
          </details>
        </li>
      ))}
    </ul>
  );
}
