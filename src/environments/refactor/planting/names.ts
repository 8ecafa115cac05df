import { isPoorName } from "../smells/names.js";
import { type Plot, replace, type Site } from "./site.js";

/** Each well-named local can lose its name. */
export function nameSites(plot: Plot): Site[] {
  return plot.scopes.all
    .filter(({ kind }) => kind === "function" || kind === "comprehension")
    .flatMap(({ variables }) => [...variables.values()])
    .flatMap(({ name, roles, occurrences, bindings: [first] }) => {
      const isLocal = !roles.has("parameter") && !roles.has("define") && roles.has("read");
      if (!first || !isLocal || isPoorName(name)) return [];
      const plant = () => {
        const generic = plot.word("genericNames");
        const nodes = new Set(occurrences.map(({ node }) => node));
        return [...nodes].map((node) => replace(node, generic));
      };
      return { node: first.node, covers: false, plant };
    });
}
