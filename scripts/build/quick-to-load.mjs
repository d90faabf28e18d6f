// Obsidian's start waits while V8 skims all of main.js, so a release is shaped to leave it little else to do.
import { basename } from "node:path";
import { minify } from "@swc/core";
import { build } from "esbuild";
import { withFunctionsAsValues, withPatternsAsCalls, withShortWrappers } from "./reshape.mjs";

const MINIFY = { ecma: 2022, format: { asciiOnly: true, comments: "some" } };

/** The code by chunk. Modules that are always loaded together share one, as each wrapper costs time at the start. */
async function chunksOf(options) {
  const { outputFiles } = await build({ ...options, format: "esm", splitting: true, outdir: "." });
  const chunks = new Map();
  for (const { path, text } of outputFiles) {
    // Most can be inlined now, before a chunk's names are hoisted. Its statements must stay apart.
    const compress = { passes: 3, arrows: false, sequences: false };
    const { code } = await minify(text, { ...MINIFY, module: true, compress, mangle: false });
    chunks.set(`./${basename(path)}`, withPatternsAsCalls(withFunctionsAsValues(code)));
  }
  return chunks;
}

/** One file, in which a wrapper runs each chunk when it is first needed. */
async function joined(chunks, entry, options) {
  const fromChunks = {
    name: "from-chunks",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /^\.\// }, ({ path }) => ({ path, namespace: "chunk" }));
      onLoad({ filter: /./, namespace: "chunk" }, ({ path }) => ({ contents: chunks.get(path) }));
    },
  };
  // The chunks are modules, and so were strict without saying it.
  const banner = { js: '"use strict";' };
  const { outputFiles } = await build({ ...options, entryPoints: [entry], plugins: [fromChunks], banner });
  return outputFiles[0].text;
}

/** The minified code for these esbuild options. */
export async function quickToLoad({ outfile, ...options }) {
  const inMemory = { ...options, write: false, minify: false };
  const bundle = withShortWrappers(await joined(await chunksOf(inMemory), `./${basename(outfile)}`, inMemory));
  const { code } = await minify(bundle, { ...MINIFY, module: "commonjs", toplevel: true, compress: { arrows: false } });
  return code;
}
