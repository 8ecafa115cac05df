import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Random } from "../../../../src/core/random.js";
import type { Language } from "../../../../src/environments/audit/services/dialect.js";
import {
  type Focus,
  SERVICE_CATEGORIES,
  type SplitName,
  type Variant,
  variants,
  vocabulary,
} from "../../../../src/environments/audit/services/library.js";
import {
  isFlawed,
  planService,
  type ServicePlan,
} from "../../../../src/environments/audit/services/plan.js";
import { sampleOf } from "../../../support/sweep.js";
import { AUTHENTICATION_PROOFS } from "./authentication-proofs.js";
import { DATA_FLOW_PROOFS } from "./data-flow-proofs.js";
import { type Host, MARKER, ROW, startHost } from "./running-service.js";

const PROOFS = { ...AUTHENTICATION_PROOFS, ...DATA_FLOW_PROOFS };
const SPLITS = ["train", "test"] as const;
const SETTINGS = [0, 1].flatMap((x) => [0, 1].map((y) => ({ x, y }) as { x: 0 | 1; y: 0 | 1 }));

function planIn(language: Language, split: SplitName, focus: Focus | "none", key: string) {
  for (let attempt = 0; ; attempt++) {
    const plan = planService(new Random(key, split, attempt), split, focus);
    if (plan.language === language) return plan;
  }
}

/** A service with a site for each setting of the variant's switches. */
function planFor(
  language: Language,
  variant: Variant,
  pair: Variant["pairs"][number],
): ServicePlan {
  const plan = planIn(language, "train", "data_flow", `${variant.sources} ${pair}`);
  const sites = SETTINGS.flatMap((switches, at) => {
    const [resource, verb] = [plan.resources[at], variant.verbs[at % variant.verbs.length]];
    return resource && verb ? [{ variant, resource, verb, pair, switches, salt: at }] : [];
  });
  expect(sites).toHaveLength(SETTINGS.length);
  return { ...plan, sites };
}

describe.each(["python", "javascript"] as const)("a %s service", (language) => {
  let host: Host;
  beforeAll(async () => {
    host = await startHost(language);
  });
  afterAll(() => host.stop());

  async function confirmLabels(plan: ServicePlan, split: SplitName): Promise<void> {
    const service = await host.serve(plan);
    for (const site of plan.sites) {
      const { variant, verb, pair, resource, switches } = site;
      const { items } = resource;
      const subject = { ...service, language, split, pair, items, url: `/${verb}/${items}` };
      const where = `${variant.sources} ${JSON.stringify(switches)} at ${subject.url}`;
      const proof = PROOFS[variant.kind];
      service.replies.length = 0;
      await proof?.works(subject);
      expect(await proof?.shows(subject), where).toBe(isFlawed(site));
      if (!isFlawed(site)) expect(service.replies.join(), where).not.toContain(MARKER.private);
    }
  }

  describe.each(SPLITS)("of the %s split", (split) => {
    test.each(Object.values(SERVICE_CATEGORIES).flat())(
      "shows %s in every finding and no twin, and both do their job",
      async (kind) => {
        // Every frame gets a turn, and in the whole sweep every pair of names.
        const all = variants(language, split, kind);
        for (const [at, variant] of all.entries()) {
          const pairs = variant.pairs.filter((_, turn) => turn % all.length === at);
          for (const pair of sampleOf(pairs, 1)) {
            await confirmLabels(planFor(language, variant, pair), split);
          }
        }
      },
    );

    test.each(["authentication", "data_flow"] as const)(
      "keeps its labels when kinds of %s share it",
      async (focus) => {
        for (const seed of sampleOf([0, 1, 2], 1)) {
          await confirmLabels(planIn(language, split, focus, `${focus} ${seed}`), split);
        }
      },
    );
  });

  test("keeps each record of a domain to its owner, and the private column to itself", async () => {
    for (const domain of sampleOf(vocabulary().domains, 2)) {
      const resources = domain.resources.map(([item, items, field]) => ({ item, items, field }));
      const plan = { ...planIn(language, "train", "none", domain.about), resources };
      const { call, replies } = await host.serve(plan);
      for (const { items, field } of resources) {
        const body = JSON.stringify({ title: "it's new", [field]: "some value", owner_id: 2 });
        const create = {
          method: "POST",
          headers: { "Content-Type": "application/json" },
          body,
        } as const;
        const { id } = JSON.parse((await call(`/${items}`, create)).text);
        const created = JSON.parse((await call(`/${items}/${id}`)).text);
        expect(created).toMatchObject({ title: "it's new", [field]: "some value", owner_id: 1 });
        expect((await call(`/${items}/${ROW.alice}`)).text).toContain(MARKER.alice);
        expect((await call(`/${items}/${ROW.bob}`)).status).toBe(404);
        expect((await call(`/${items}/${ROW.alice}`, { user: null })).status).toBe(401);
        expect((await call(`/${items}`, { ...create, user: null })).status).toBe(401);
      }
      expect(replies.join()).not.toContain(MARKER.private);
    }
  });
});
