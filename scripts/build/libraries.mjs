// esbuild plugins that fit the libraries to this product. Check them when one of those libraries is upgraded.
import { readFile } from "node:fs/promises";

/**
 * Parts that nothing here can reach, though the bundler cannot tell, and what stands in their place. Obsidian's start
 * waits while all of main.js is parsed.
 */
const UNREACHED = {
  // Zips are only read, without a password and without workers.
  "@zip.js/zip.js/lib/(zip-core-writer|core/codec-worker-web|core/streams/(aes|zip)-crypto-stream).js": "",
  // The SDK's telemetry is off.
  "@opentelemetry/api/": "",
  "@anthropic-ai/sdk/lib/internal/tracing/(content|streaming).mjs": "",
  // It is always given a key, and uploads nothing.
  "@anthropic-ai/sdk/(lib/credentials/|core/credentials.mjs|internal/to-file.mjs)": "",
  // Its errors are told apart by status and `errorCode`, which need no class for each of some 200 codes.
  "@anthropic-ai/sdk/core/error-classes.mjs": "export const ERROR_CODE_CLASSES = new Map();",
  // A diff is of one file, and is drawn line by line from templates that come compiled.
  "diff2html/lib-esm/(file-list|side-by-side)-renderer.js": "",
  "@profoundlogic/hogan/lib/compiler.js": "module.exports = {};",
  // Of isomorphic-git only the object store is used.
  "(diff3|ignore|clean-git-ref)/": "",
};

const inLibrary = (pattern) => ({ filter: new RegExp(`/node_modules/${pattern}`.replaceAll("/", "[/\\\\]")) });

export const withoutUnreached = {
  name: "without-unreached",
  setup({ onLoad }) {
    for (const [pattern, contents] of Object.entries(UNREACHED))
      onLoad(inLibrary(pattern), () => ({ contents, loader: contents ? "js" : "empty" }));
  },
};

/** isomorphic-git uses the global Buffer, which phones lack. esbuild's `inject` would run the polyfill at every start. */
export const bufferForGit = {
  name: "buffer-for-git",
  setup({ onLoad }) {
    onLoad(inLibrary("isomorphic-git/index.js$"), async ({ path }) => ({
      contents: `import { Buffer } from "buffer/";${await readFile(path, "utf8")}`,
    }));
  },
};
