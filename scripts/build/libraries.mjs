// esbuild plugins that fit the libraries to this product. Check them when one of those libraries is upgraded.
import { readFile } from "node:fs/promises";
import { build } from "esbuild";
import stopword from "stopword";

/** A module with the same exports, none of which does anything. */
async function idle(source) {
  const { metafile } = await build({ stdin: { contents: source }, format: "esm", metafile: true, write: false });
  return Object.values(metafile.outputs)[0]
    .exports.map((name) => `export function ${name}() {}`)
    .join("");
}

/** The same module, less what matches. */
const without = (pattern) => (source) => {
  if (source.search(pattern) < 0)
    throw new Error(`A library no longer has ${pattern}. Update scripts/build/libraries.mjs.`);
  return source.replace(pattern, "");
};

/**
 * Parts that nothing here can reach, though the bundler cannot tell, and what stands in their place. Obsidian's start
 * waits while all of main.js is parsed.
 */
const UNREACHED = {
  // Zips are only read, without a password and without workers.
  "@zip.js/zip.js/lib/(zip-core-writer|core/codec-worker-web|core/streams/(aes|zip)-crypto-stream).js": "",
  // The SDK's telemetry is off.
  "@opentelemetry/api/": "",
  "@anthropic-ai/sdk/(lib/)?internal/tracing.mjs": idle,
  // It is always given a key, and uploads nothing.
  "@anthropic-ai/sdk/(lib/credentials/|core/credentials.mjs|internal/to-file.mjs)": "",
  // Its errors are told apart by status and `errorCode`, which need no class for each of some 200 codes.
  "@anthropic-ai/sdk/core/error-classes.mjs": "export const ERROR_CODE_CLASSES = new Map();",
  // A diff is of one file, and is drawn line by line from templates that come compiled.
  "diff2html/lib-esm/(file-list|side-by-side)-renderer.js": "",
  "diff2html/lib-esm/diff2html-templates.js": without(/^\w+\["(file-summary|side-by-side)-[^]*?\n(?=\w)/gm),
  "@profoundlogic/hogan/lib/compiler.js": "module.exports = {};",
  // Of isomorphic-git only the object store is used.
  "(diff3|ignore|clean-git-ref|async-lock)/": "",
  // It reads and writes no numbers but unsigned, big-endian ones of up to 32 bits.
  "buffer/index.js$": without(
    /^(Buffer\.prototype\.\w+ =\n)?Buffer\.prototype\.(swap|(read|write)(Big|Float|Double|Int|UInt(\d*LE|BE)))\w* = .*\n(( .*)?\n)*\}\)?$|^E\(.*\n(( .*)?\n)*/gm,
  ),
  // It compresses with the platform's stream, and would only fall back on this.
  "pako/lib/deflate.js": 'export { zlibSync as deflate } from "fflate/browser";',
  // A string schema's own methods are all deprecated, so the lint refuses them. Each would bring in a format's code.
  "zod/v4/classic/schemas.js": without(/, \{\n(?<=^export const ZodString = .*\n( .*\n)*\}.*\n)( .*\n)*\}/m),
  // Markdown is parsed, and never coloured.
  "@lezer/highlight/": `const none = () => undefined;
    export const tags = { special: none }, styleTags = () => none;
    export class Tag {}`,
};

const inLibrary = (pattern) => ({ filter: new RegExp(`/node_modules/${pattern}`.replaceAll("/", "[/\\\\]")) });

export const withoutUnreached = {
  name: "without-unreached",
  setup({ onLoad }) {
    for (const [pattern, standIn] of Object.entries(UNREACHED)) {
      onLoad(inLibrary(pattern), async ({ path }) => ({
        contents: typeof standIn === "string" ? standIn : await standIn(await readFile(path, "utf8")),
        loader: standIn ? "js" : "empty",
      }));
    }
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

/** One string is quicker to skim than a list of hundreds. */
export const joinedStopWords = {
  name: "joined-stop-words",
  setup({ onLoad }) {
    const lists = Object.entries(stopword).filter(([, value]) => Array.isArray(value));
    const joined = ([name, words]) =>
      `export const ${name} = /* @__PURE__ */ ${JSON.stringify(words.join("|"))}.split("|");`;
    onLoad(inLibrary("stopword/src/stopword.js$"), () => ({ contents: lists.map(joined).join("") }));
  },
};
