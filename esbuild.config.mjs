// node esbuild.config.mjs [--watch] [--only plugin|bin] [--out DIR]
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { build, context } from "esbuild";
import { bufferForGit, withoutUnreached } from "./scripts/build/libraries.mjs";
import { quickToLoad } from "./scripts/build/quick-to-load.mjs";

const { values } = parseArgs({
  options: { watch: { type: "boolean" }, only: { type: "string" }, out: { type: "string", default: "." } },
});

const shared = {
  plugins: [withoutUnreached],
  // Its CommonJS build cannot be bundled.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  absWorkingDir: import.meta.dirname,
  bundle: true,
  format: "cjs",
  minify: !values.watch,
  sourcemap: values.watch ? "inline" : false,
  logLevel: values.watch ? "info" : "warning",
};

const dist = join(values.out, "dist");
if (values.only !== "plugin") {
  await rm(dist, { recursive: true, force: true });
  await mkdir(dist, { recursive: true });
  await writeFile(join(dist, "package.json"), '{ "type": "module" }\n');
}

const targets = {
  // Node's built-ins are not external, so a leak fails the build instead of failing on a phone.
  plugin: {
    entryPoints: ["src/main.ts"],
    outfile: join(values.out, "main.js"),
    platform: "browser",
    target: "es2022",
    // The rest of the minifying is left to `quickToLoad`.
    minify: false,
    minifyIdentifiers: !values.watch,
    legalComments: "eof",
    // V8 builds the character sets of a Unicode regular expression as soon as it sees the literal.
    supported: { "regexp-sticky-and-unicode-flags": false },
    external: ["obsidian"],
    plugins: [withoutUnreached, bufferForGit],
  },
  bin: {
    entryPoints: { insightmesh: "src/cli/main.ts" },
    outdir: dist,
    // Parsing all the code takes twice as long as starting Node, so each command loads only its own.
    format: "esm",
    splitting: true,
    platform: "node",
    target: "node20",
    banner: {
      js: "#!/usr/bin/env node\nconst require = process.getBuiltinModule('module').createRequire(import.meta.url);",
    },
  },
};

await Promise.all(
  Object.entries(targets)
    .filter(([name]) => !values.only || values.only === name)
    .map(async ([, target]) =>
      values.watch ? (await context({ ...shared, ...target })).watch() : build({ ...shared, ...target }),
    ),
);

if (!values.watch && values.only !== "bin") {
  const outfile = resolve(import.meta.dirname, targets.plugin.outfile);
  await writeFile(outfile, await quickToLoad(await readFile(outfile, "utf8")));
}
