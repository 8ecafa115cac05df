import type { Dialect, ModulePath } from "./dialect.js";
import type { Resource, ServicePlan } from "./plan.js";

/** Roles with a module for each resource, unless the layout is flat. */
const LAYERS = new Set(["routes", "service", "jobs", "lib", "store"]);

/** Where a file lies. Only code that other code can import has a `module`. */
export interface Place {
  readonly path: string;
  readonly module?: ModulePath;
}

export function placeOf(
  plan: ServicePlan,
  dialect: Dialect,
  role: string,
  resource: Resource | undefined,
): Place {
  if (role === "readme") return { path: "README.md" };
  if (role === "schema") return { path: `${plan.root}/schema.sql` };
  if (role === "entry" || role === "manifest") return { path: dialect[role] };
  const name = role === "app" ? dialect.appModule : (plan.modules[role] ?? role);
  const module = moduleOf(plan.layout, name, LAYERS.has(role) ? resource?.items : undefined);
  const folder = module.folder ? `${plan.root}/${module.folder}` : plan.root;
  return { path: `${folder}/${module.name}${dialect.extension}`, module };
}

function moduleOf(layout: ServicePlan["layout"], name: string, feature?: string): ModulePath {
  if (feature === undefined || layout === "flat") return { folder: "", name };
  if (layout === "by_layer") return { folder: name, name: feature };
  if (layout === "by_feature") return { folder: feature, name };
  return { folder: "", name: `${feature}_${name}` };
}

/** Whether each resource has a file of its own for this role. */
export function isPerResource(plan: ServicePlan, role: string): boolean {
  return plan.layout !== "flat" && LAYERS.has(role);
}
