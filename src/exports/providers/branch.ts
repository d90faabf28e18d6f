import { instant, type Time } from "./provider";

interface Tree<Node> {
  nodes: Map<string, Node>;
  parentOf: (node: Node) => string | null | undefined;
  timeOf: (node: Node) => Time;
}

/** The branch that the user last saw, from its root to `tip`, or to the latest leaf when that is of no use. */
export function visibleBranch<Node>(tree: Tree<Node>, tip: string | null | undefined): Node[] {
  const branch = new Set<Node>();
  let node = tree.nodes.get(tip ?? "") ?? latestLeaf(tree);
  for (; node && !branch.has(node); node = tree.nodes.get(tree.parentOf(node) ?? "")) branch.add(node);
  return [...branch].reverse();
}

function latestLeaf<Node>({ nodes, parentOf, timeOf }: Tree<Node>): Node | undefined {
  const parents = new Set(Array.from(nodes.values(), parentOf));
  const leaves = [...nodes].filter(([id]) => !parents.has(id)).map(([, node]) => node);
  // Links that form a ring leave no leaf.
  const candidates = leaves.length > 0 ? leaves : [...nodes.values()];
  return candidates.sort((a, b) => instant(timeOf(a)) - instant(timeOf(b))).at(-1);
}
