import { Split } from "../../../../gen/codedrill/v1/environment_pb.js";
import type { Random } from "../../../core/random.js";
import type { Repository } from "../repository.js";
import type { Language } from "./dialect.js";
import type { Focus } from "./library.js";
import { planService } from "./plan.js";
import { renderService } from "./render.js";

export { SERVICE_CATEGORIES } from "./library.js";

/** A small web service that runs. With no focus it has no site and no manifest. */
export function generateService(
  random: Random,
  split: Split,
  focus: Focus | "none",
): Repository & { language: Language } {
  const plan = planService(random, split === Split.TEST ? "test" : "train", focus);
  return { ...renderService(plan, random), language: plan.language };
}
