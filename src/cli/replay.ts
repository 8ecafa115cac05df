import { pMapIterable } from "p-map";
import { Catalog } from "../core/catalog.js";
import { Code, CodedrillError } from "../core/errors.js";
import { firstDifference } from "../eval/replay.js";
import { storedTrajectories } from "../eval/trajectory-file.js";
import { type HostingOptions, loadEnvironments } from "../hosting/hosting.js";
import { withHostingOptions } from "./hosting.js";
import { Subcommand } from "./options.js";
import { progress } from "./progress.js";

/** Enough to keep every sandbox worker busy, and far too few to fill its queue. */
const TRAJECTORIES_AT_ONCE = 32;

export const replayCommand = withHostingOptions(new Subcommand("replay"))
  .description("verify stored trajectories by playing them again")
  .argument("<file>", 'a file written by "codedrill eval --out"')
  .action(async (file: string, options: HostingOptions) => {
    // A first pass finds a bad line before any work, and gives the progress its total.
    let total = 0;
    const warn = (place: string) =>
      console.error(`warning: ${place} is cut short, and was skipped`);
    for await (const _ of storedTrajectories(file, warn)) total++;
    if (total === 0) throw new CodedrillError(Code.InvalidArgument, `${file} holds no trajectory`);

    const { environments, close } = await loadEnvironments(options);
    try {
      const catalog = new Catalog(environments);
      const verdicts = pMapIterable(
        storedTrajectories(file, () => {}),
        async ({ place, trajectory }) => ({
          place,
          difference: await firstDifference(catalog, trajectory),
        }),
        { concurrency: TRAJECTORIES_AT_ONCE },
      );
      const showProgress = progress("replaying");
      let [done, matched] = [0, 0];
      for await (const { place, difference } of verdicts) {
        if (difference) console.log(`${place}: ${difference}`);
        else matched++;
        showProgress(++done, total);
      }
      console.log(`${matched} of ${done} trajectories match.`);
      if (matched < done) process.exitCode = 1;
    } finally {
      await close();
    }
  });
