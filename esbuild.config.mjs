// node esbuild.config.mjs [--watch] [--only plugin|bin] [--out DIR]
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { minify } from "@swc/core";
import { build, context } from "esbuild";

const { values } = parseArgs({
  options: { watch: { type: "boolean" }, only: { type: "string" }, out: { type: "string", default: "." } },
});

/**
 * Parts of libraries that nothing here can reach, though the bundler cannot tell. They are bundled empty, because
 * Obsidian's start waits while all of main.js is parsed. Check the list when one of these libraries is upgraded.
 */
const UNREACHED = [
  // Zips are only read, without a password and without workers.
  "@zip.js/zip.js/lib/(zip-core-writer|core/codec-worker-web|core/streams/(aes|zip)-crypto-stream).js",
  // The SDK's telemetry is off.
  "@opentelemetry/api/",
  "@anthropic-ai/sdk/lib/internal/tracing/(content|streaming).mjs",
  // A diff is of one file, and is drawn line by line.
  "diff2html/lib-esm/(file-list|side-by-side)-renderer.js",
  // Of isomorphic-git only the object store is used.
  "(diff3|ignore|clean-git-ref)/",
];

const withoutUnreached = {
  name: "without-unreached",
  setup({ onLoad }) {
    const filter = new RegExp(`/node_modules/(${UNREACHED.join("|")})`.replaceAll("/", "[/\\\\]"));
    onLoad({ filter }, () => ({ contents: "", loader: "empty" }));
  },
};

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
    // When esbuild shortens names as it bundles, it wraps each module in an arrow function, which V8 parses in
    // full at Obsidian's start. So that is left to swc, below, whose output is also smaller.
    minify: false,
    legalComments: "eof",
    // V8 builds the character sets of a Unicode regular expression as soon as it sees the literal.
    supported: { "regexp-sticky-and-unicode-flags": false },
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

if (!values.watch && values.only !== "bin") {
  const outfile = resolve(import.meta.dirname, targets.plugin.outfile);
  const { code } = await minify(await readFile(outfile, "utf8"), {
    module: "commonjs",
    toplevel: true,
    ecma: 2022,
    compress: { arrows: false },
    format: { asciiOnly: true, comments: "some" },
  });
  await writeFile(outfile, code);
}
