import { useLayoutEffect, useState } from "preact/hooks";
import { IconButton } from "./icon.js";

const KEY = "codedrill-theme";

/** The system's theme holds until the user picks the other one. */
export function ThemeButton() {
  const [chosen, setChosen] = useState(() => withStorage((storage) => storage.getItem(KEY)));
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const other = (chosen ?? system) === "dark" ? "light" : "dark";

  useLayoutEffect(() => {
    document.documentElement.style.colorScheme = chosen ?? "";
    withStorage((storage) => (chosen ? storage.setItem(KEY, chosen) : storage.removeItem(KEY)));
  }, [chosen]);

  return (
    <IconButton
      name={other === "dark" ? "moon" : "sun"}
      label={`Use the ${other} theme`}
      onClick={() => setChosen(other === system ? null : other)}
    />
  );
}

/** A browser may deny storage, as in another site's frame. */
function withStorage<T>(use: (storage: Storage) => T): T | null {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}
