// node esbuild.config.mjs [--watch] [--only plugin|bin] [--out DIR]
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { build, context } from "esbuild";

const { values } = parseArgs({
  options: { watch: { type: "boolean" }, only: { type: "string" }, out: { type: "string", default: "." } },
});

/**
 * The SDK's client builds every part of the API in its constructor, so nothing can be shaken out.
 * Without these parts, which the plugin never calls, main.js is a fifth smaller.
 */
const withoutUnusedApis = {
  name: "without-unused-apis",
  setup({ onLoad }) {
    const unused = /^\s*(this\.\w+ = new API\.|Anthropic\.)(Beta|Organization|Skills|UserProfiles)\b.*;$/gm;
    onLoad({ filter: /@anthropic-ai[\\/]sdk[\\/]client\.mjs$/ }, async ({ path }) => ({
      contents: (await readFile(path, "utf8")).replace(unused, ""),
    }));
  },
};

const shared = {
  plugins: [withoutUnusedApis],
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
    external: ["obsidian"],
    inject: ["src/obsidian/buffer.ts"],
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
