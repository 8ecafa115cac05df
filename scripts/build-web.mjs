// Bundles the playground into dist/web, with the licences of what it bundles.
import { readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { root } from "./commands.mjs";

const { metafile } = await build({
  absWorkingDir: realpathSync(root),
  entryPoints: {
    index: "web/index.html",
    icon: "web/icon.svg",
    app: "web/main.tsx",
    style: "web/styles/index.css",
  },
  outdir: "dist/web",
  assetNames: "[name]",
  loader: { ".html": "copy", ".svg": "copy", ".woff2": "file" },
  bundle: true,
  minify: true,
  // A module script is fetched with an Origin header. Were that refused, no page could say why.
  format: "iife",
  legalComments: "none",
  metafile: true,
});

const packages = new Set(
  Object.keys(metafile.inputs).flatMap(
    (path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? [],
  ),
);
const notices = [...packages].sort().map((path) => {
  const folder = join(realpathSync(root), path);
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder)
    .filter((file) => /^licen[cs]e/i.test(basename(file)))
    .map((file) => readFileSync(join(folder, file), "utf8").trim());
  return [`== ${name} ${version}: ${license}`, ...texts].join("\n\n");
});
writeFileSync(join(root, "dist/web/licenses.txt"), `${notices.join("\n\n")}\n`);
