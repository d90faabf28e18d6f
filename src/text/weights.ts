/** How much each term says about a text. */
export type Weights = Map<string, number>;

export function addWeights(total: Weights, more: Iterable<[string, number]>): Weights {
  for (const [term, weight] of more) total.set(term, (total.get(term) ?? 0) + weight);
  return total;
}

export const sumWeights = (all: Weights[]): Weights => all.reduce(addWeights, new Map<string, number>());

/** The terms, heaviest first. Equal ones keep their order. */
export const heaviest = (weights: Weights): string[] => [...weights].sort((a, b) => b[1] - a[1]).map(([term]) => term);

function dot(a: Weights, b: Weights): number {
  let sum = 0;
  for (const [term, weight] of a) sum += weight * (b.get(term) ?? 0);
  return sum;
}

/** From 0, no term shared, to 1, the same terms in the same proportions. */
export function cosine(a: Weights, b: Weights): number {
  const shared = dot(a, b);
  return shared && shared / Math.sqrt(dot(a, a) * dot(b, b));
}

/** BM25's worth of a term that so many of all the texts have. */
export const rarity = (holders: number, all: number): number => Math.log(1 + (all - holders + 0.5) / (holders + 0.5));
