// esbuild plugins that fit the libraries to this product. Check them when one of those libraries is upgraded.
import { readFile } from "node:fs/promises";
import stopword from "stopword";
import { idle, inTurn, refusing, without } from "./stand-ins.mjs";

/**
 * Parts that nothing here can reach, though the bundler cannot tell, and what stands in their place. Obsidian's start
 * waits while all of main.js is parsed.
 */
const UNREACHED = {
  // Zips are only read, from one file, without a password and without workers.
  "@zip.js/zip.js/lib/(zip-core-writer|core/codec-worker-web|core/streams/(aes|zip)-crypto-stream).js": "",
  "@zip.js/zip.js/lib/core/streams/zip-entry-stream.js": refusing("DeflateStream"),
  "@zip.js/zip.js/lib/core/io.js": refusing("SplitDataReader SplitDataWriter"),

  // The SDK's telemetry is off.
  "@opentelemetry/api/": "",
  "@anthropic-ai/sdk/(lib/)?internal/tracing.mjs": idle,
  // It is always given a key, and uploads nothing.
  "@anthropic-ai/sdk/(lib/credentials/|core/credentials.mjs|internal/to-file.mjs)": "",
  // Its errors are told apart by status and `errorCode`, which need no class for each of some 200 codes.
  "@anthropic-ai/sdk/core/error-classes.mjs": "export const ERROR_CODE_CLASSES = new Map();",
  // No query here holds a list or an object.
  "@anthropic-ai/sdk/internal/utils/query.mjs": `export const stringifyQuery = (query) =>
    String(new URLSearchParams(Object.entries(query).filter(([, value]) => value !== undefined)));`,
  // A reply's stream is read once, where it arrives.
  "@anthropic-ai/sdk/core/streaming.mjs": refusing("fromReadableStream toReadableStream tee"),
  "@anthropic-ai/sdk/lib/MessageStream.mjs": refusing("_fromReadableStream"),

  // A diff comes as the lines of one text, which are drawn in order from templates that come compiled.
  "diff2html/lib-esm/(diff-parser|(file-list|side-by-side)-renderer).js": "",
  "diff2html/lib-esm/rematch.js": idle,
  "diff2html/lib-esm/diff2html-templates.js": without(/^\w+\["(file-summary|side-by-side|icon-file)-[^]*?\n(?=\w)/gm),
  "@profoundlogic/hogan/lib/compiler.js": "module.exports = {};",

  // Of isomorphic-git only the object store is used.
  "(diff3|ignore|clean-git-ref|async-lock)/": "",
  // It reads and writes no base64, and no numbers but unsigned, big-endian ones of up to 32 bits.
  "(base64-js|ieee754)/": "",
  "buffer/index.js$": without(
    /^(Buffer\.prototype\.\w+ =\n)?Buffer\.prototype\.(swap|(read|write)(Big|Float|Double|Int|UInt(\d*LE|BE)))\w* = .*\n(( .*)?\n)*\}\)?$|^E\(.*\n(( .*)?\n)*/gm,
  ),
  // It compresses with the platform's stream, and would only fall back on this. It inflates bytes to bytes.
  "pako/lib/deflate.js": 'export { zlibSync as deflate } from "fflate/browser";',
  "pako/lib/utils/strings.js": "",

  "zod/v4/classic/schemas.js": inTurn(
    // A string schema's own methods are all deprecated, so the lint refuses them. Each would bring in a format's code.
    without(/, \{\n(?<=^export const ZodString = .*\n( .*\n)*\}.*\n)( .*\n)*\}/m),
    // No schema is built with these, and none encodes.
    refusing(`and exactOptional exactPartial lowercase multipleOf nonoptional prefault readonly required safeExtend step
      superRefine uppercase encode decode encodeAsync decodeAsync safeEncode safeDecode safeEncodeAsync safeDecodeAsync`),
  ),
  // No schema contains itself.
  "zod/v4/core/memoizer.js": idle,
  // A schema that `z.compile` cannot compile is still checked, only more slowly.
  "zod/v4/core/compile.js": refusing(`generateBigIntCheck generateBigIntFormatCheck generateDateCheck generateFileCheck
    generateIntersectionCheck generateLazyCheck generateMapCheck generateMimeTypeCheck generateMultipleOfCheck
    generateNonOptionalCheck generatePropertiesChecks generatePropertyCheck generateSetCheck generateStringFormatCheck
    generateTemplateLiteralCheck`),
  // Structured outputs, which alone need JSON Schema, take none of these.
  "zod/v4/core/json-schema-processors.js": refusing(
    "fileProcessor intersectionProcessor recordProcessor tupleProcessor",
  ),
  "zod/v4/core/to-json-schema.js": refusing("foldIntersection"),

  // YAML is read whole by its usual rules, and is changed by splicing the text.
  "yaml/browser/dist/(schema/json/schema|parse/cst-visit).js": "",
  "yaml/browser/dist/visit.js": refusing("visitAsync"),
  "yaml/browser/dist/(doc/Document|nodes/Collection).js": refusing("addIn deleteIn getIn hasIn setIn"),

  // Its enums' values are already written where they are used.
  "jsonc-parser/lib/esm/(main|impl/scanner).js": without(/^\(function \(\w+\) \{\n( .*\n)*\}\)\(.*/gm),
  "jsonc-parser/lib/esm/impl/string-intern.js": "",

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
