// V8 skims code quickest in functions of a middle size. Each one at the top has a fixed cost, and a long one outgrows
// the processor's cache.
import { recursive } from "acorn-walk";
import { replaced, treeOf } from "./syntax.mjs";

const PART_CHARACTERS = 20_000;

/** V8 checks a literal's pattern as it skims. Outside a function it is made only once, so a call does as well. */
export function withPatternsAsCalls(code) {
  const literals = [];
  const Literal = (node) => node.regex && literals.push(node);
  recursive(treeOf(code), null, { Function() {}, Class() {}, Literal });
  const asCall = ({ regex }) => ` /* @__PURE__ */ RegExp(${JSON.stringify(regex.pattern)}, "${regex.flags}")`;
  return replaced(code, literals, asCall);
}

/** esbuild hoists a module's declared functions out of its wrapper, and leaves values inside. */
export function withFunctionsAsValues(code) {
  const declared = treeOf(code).body.filter(({ type }) => type === "FunctionDeclaration");
  const values = declared.map(
    ({ id, start, end }) => `var ${id.name} = ${code.slice(start, id.start)}${code.slice(id.end, end)};`,
  );
  return values.join("") + replaced(code, declared, () => "");
}

/** How often each name occurs, other than as a property. Words in strings count too, which does no harm. */
function countNames(code) {
  const counts = new Map();
  for (const [name] of code.matchAll(/(?<![\w$]|[^.]\.)[\w$]+/g)) counts.set(name, (counts.get(name) ?? 0) + 1);
  return counts;
}

function inParts(code, statements) {
  const parts = [""];
  for (const { start, end } of statements) {
    if (parts.at(-1).length + end - start > PART_CHARACTERS) parts.push("");
    parts[parts.length - 1] += code.slice(start, end);
  }
  return parts;
}

/** Cuts the body of each of esbuild's module wrappers, whose variables are all hoisted, into functions that run in turn. */
export function withShortWrappers(code) {
  const variables = treeOf(code, "script").body.flatMap(({ declarations = [] }) => declarations);
  const hoisted = new Set(variables.filter(({ init }) => !init).map(({ id }) => id.name));
  const everywhere = countNames(code);
  // A variable that only one part uses, besides its declaration, is quicker to look up there.
  const asFunction = (part) => {
    const own = [...countNames(part)].filter(
      ([name, count]) => hoisted.has(name) && everywhere.get(name) === count + 1,
    );
    return `function () {${own.map(([name]) => `var ${name};`).join("")}${part}}`;
  };
  const wrappers = variables
    .filter(({ init }) => init?.callee?.name === "__esm")
    .map(({ init }) => init.arguments[0].properties[0]);
  const inTurn = ({ value }) => `run: __inTurn(${inParts(code, value.body.body).map(asFunction)})`;
  return `${replaced(code, wrappers, inTurn)}
function __inTurn(...parts) { return () => parts.forEach((part) => part()); }`;
}
