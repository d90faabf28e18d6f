import { instant, type Time } from "./provider";

interface Tree<Node> {
  ids: () => string[];
  get: (id: string) => Node | undefined;
  timeOf: (node: Node) => Time;
}

interface Linked {
  parent?: string | null;
}

/** The branch that the user last saw, from its root to `tip`, or to the latest leaf when that is of no use. */
export function visibleBranch<Node extends Linked>(tree: Tree<Node>, tip: string | null | undefined): Node[] {
  const branch = new Map<string, Node>();
  let id = tip && tree.get(tip) ? tip : latestLeaf(tree);
  while (id && !branch.has(id)) {
    const node = tree.get(id);
    if (node) branch.set(id, node);
    id = node?.parent ?? undefined;
  }
  return [...branch.values()].reverse();
}

function latestLeaf<Node extends Linked>({ ids, get, timeOf }: Tree<Node>): string | undefined {
  const nodes = ids().map((id) => ({ id, node: get(id) }));
  const parents = new Set(nodes.map(({ node }) => node?.parent));
  const leaves = nodes.filter(({ id }) => !parents.has(id));
  // Links that form a ring leave no leaf.
  const timed = (leaves.length > 0 ? leaves : nodes).map(({ id, node }) => ({
    id,
    time: instant(node && timeOf(node)),
  }));
  return timed.sort((a, b) => a.time - b.time).at(-1)?.id;
}
