import { minify } from "@swc/core";

/** The first line of the arrow function that esbuild wraps around a module that is loaded on demand. */
const MODULE_WRAPPER = /^(var [\w$]+ = [\w$]+\()(\([^)]*\)) => \{$/gm;

/** Minifies the plugin's bundle. V8 only skims a `function` until it is called, but parses such an arrow in full. */
export async function quickToLoad(bundle) {
  const { code } = await minify(bundle.replace(MODULE_WRAPPER, "$1function $2 {"), {
    module: "commonjs",
    toplevel: true,
    ecma: 2022,
    compress: { arrows: false },
    format: { asciiOnly: true, comments: "some" },
  });
  return code;
}
