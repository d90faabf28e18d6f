// node esbuild.config.mjs [--watch] [--only plugin|bin] [--out DIR]
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { build, context } from "esbuild";
import { bufferForGit, joinedStopWords, withoutUnreached } from "./scripts/build/libraries.mjs";
import { quickToLoad } from "./scripts/build/quick-to-load.mjs";

const { values } = parseArgs({
  options: { watch: { type: "boolean" }, only: { type: "string" }, out: { type: "string", default: "." } },
});

const shared = {
  plugins: [withoutUnreached],
  absWorkingDir: import.meta.dirname,
  bundle: true,
  format: "cjs",
  minify: !values.watch,
  sourcemap: values.watch ? "inline" : false,
  logLevel: values.watch ? "info" : "warning",
};

const out = resolve(import.meta.dirname, values.out);
const dist = join(out, "dist");
if (values.only !== "plugin") {
  await rm(dist, { recursive: true, force: true });
  await mkdir(dist, { recursive: true });
  await writeFile(join(dist, "package.json"), '{ "type": "module" }\n');
}

const targets = {
  // Node's built-ins are not external, so a leak fails the build instead of failing on a phone.
  plugin: {
    entryPoints: ["src/main.ts"],
    outfile: join(out, "main.js"),
    platform: "browser",
    target: "es2022",
    legalComments: "eof",
    // V8 builds the character sets of a Unicode regular expression as soon as it sees the literal.
    supported: { "regexp-sticky-and-unicode-flags": false },
    external: ["obsidian"],
    plugins: [withoutUnreached, bufferForGit, joinedStopWords],
  },
  bin: {
    entryPoints: { insightmesh: "src/cli/main.ts" },
    outdir: dist,
    // Parsing all the code takes twice as long as starting Node, so each command loads only its own.
    format: "esm",
    splitting: true,
    platform: "node",
    // Of a library's module build only what is used gets bundled. jsonc-parser's other build cannot be bundled at all.
    mainFields: ["module", "main"],
    alias: { yaml: "./node_modules/yaml/browser/index.js" },
    // isomorphic-git then hashes at once, where it would send each small object to the thread pool and back.
    define: { "crypto.subtle": "undefined" },
    target: "node26",
    banner: {
      js: "#!/usr/bin/env node\nconst require = process.getBuiltinModule('module').createRequire(import.meta.url);",
    },
  },
};

async function make(name) {
  const options = { ...shared, ...targets[name] };
  if (values.watch) return (await context(options)).watch();
  if (name === "bin") return build(options);
  await mkdir(out, { recursive: true });
  await writeFile(options.outfile, await quickToLoad(options));
}

await Promise.all((values.only ? [values.only] : Object.keys(targets)).map(make));
