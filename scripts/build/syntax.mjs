import { parse } from "acorn";

export const treeOf = (code, sourceType = "module") => parse(code, { ecmaVersion: 2022, sourceType });

/** The code with other text in the place of these nodes, none of which holds another. */
export function replaced(code, nodes, textFor) {
  const inOrder = nodes.toSorted((a, b) => a.start - b.start);
  const pieces = inOrder.map((node, at) => code.slice(inOrder[at - 1]?.end, node.start) + textFor(node));
  return pieces.join("") + code.slice(inOrder.at(-1)?.end);
}
