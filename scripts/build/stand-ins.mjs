// Ways to make a smaller module from a library's source. Each fails the build when what it looks for is gone.
import { full } from "acorn-walk";
import { build } from "esbuild";
import { replaced, treeOf } from "./syntax.mjs";

const gone = (what) => new Error(`A library no longer has ${what}. Update scripts/build/libraries.mjs.`);

/** The same exports, none of which does anything. */
export async function idle(source) {
  const { metafile } = await build({ stdin: { contents: source }, format: "esm", metafile: true, write: false });
  return Object.values(metafile.outputs)[0]
    .exports.map((name) => `export function ${name}() {}`)
    .join("");
}

export const without = (pattern) => (source) => {
  const changed = source.replace(pattern, "");
  if (changed === source) throw gone(pattern);
  return changed;
};

/** These functions, methods and classes throw when they are used. What only they need is then left out. */
export const refusing = (words) => (source) => {
  const names = words.split(/\s+/);
  const bodies = [];
  full(treeOf(source), (node) => {
    const name = (node.id ?? node.key)?.name;
    const { body } = node.init ?? node.value ?? node;
    if (body && names.includes(name)) bodies.push({ ...body, name });
  });
  for (const name of names) if (!bodies.some((body) => body.name === name)) throw gone(name);
  return replaced(source, bodies, ({ type, name }) => {
    const refusal = `{ throw Error("${name} is left out of the build"); }`;
    return type === "ClassBody" ? `{ constructor() ${refusal} }` : refusal;
  });
};

export const inTurn =
  (...changes) =>
  (source) =>
    changes.reduce((changed, change) => change(changed), source);
