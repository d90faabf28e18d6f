// Obsidian's start waits while V8 skims all of main.js, so a release is shaped to leave it little else to do.
import { basename } from "node:path";
import { minify } from "@swc/core";
import { build } from "esbuild";

/** The first line of the arrow function that esbuild wraps around a module that is loaded on demand. */
const MODULE_WRAPPER = /^(var [\w$]+ = [\w$]+\()(\([^)]*\)) => \{$/gm;

/** Each wrapper costs time at the start. Modules that are always loaded together become one, and share theirs. */
async function bundleInChunks({ outfile, ...options }) {
  const inMemory = { ...options, write: false, minify: false };
  const { outputFiles } = await build({ ...inMemory, format: "esm", splitting: true, outdir: "." });
  const chunks = new Map(outputFiles.map(({ path, text }) => [`./${basename(path)}`, text]));
  const fromChunks = {
    name: "from-chunks",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /^\.\// }, ({ path }) => ({ path, namespace: "chunk" }));
      onLoad({ filter: /./, namespace: "chunk" }, ({ path }) => ({ contents: chunks.get(path) }));
    },
  };
  const joined = await build({
    ...inMemory,
    entryPoints: [`./${basename(outfile)}`],
    plugins: [fromChunks],
    minifyIdentifiers: true,
    // The chunks are modules, and so were strict without saying it.
    banner: { js: '"use strict";' },
  });
  return joined.outputFiles[0].text;
}

/** The minified code for these esbuild options. */
export async function quickToLoad(options) {
  // V8 only skims a `function` until it is called, but parses such an arrow in full.
  const bundle = (await bundleInChunks(options)).replace(MODULE_WRAPPER, "$1function $2 {");
  const { code } = await minify(bundle, {
    module: "commonjs",
    toplevel: true,
    ecma: 2022,
    compress: { arrows: false },
    format: { asciiOnly: true, comments: "some" },
  });
  return code;
}
