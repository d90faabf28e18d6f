// A vault of 10,000 pages, 3,000 conversations with a checkpoint each, and 51,000 ledger items.
import { FolderStore } from "../src/cli/folder-store";
import { Ledgers } from "../src/wiki/ledgers";
import { WikiSearch } from "../src/wiki/search/search";
import { Wiki } from "../src/wiki/wiki";
import { delta } from "../test/ledger/support";
import { feed, type FedChat } from "../test/support/feed";
import { scratchFolder } from "../test/support/scratch";

export const PAGES = 10_000;
const CONVERSATIONS = 3000;
const WAVES = 6;
const EXCHANGES_EACH = 5;
const ITEMS_EACH = 17;
const KINDS = ["decision_made", "constraint_added", "task_opened", "decision_made", "fact_learned"] as const;
const SYLLABLES = "ba de fi go hu ka le mi no pu ra se ti vo zu lar men dor wik tash".split(" ");

/** One of 8,000 made-up words. */
export function word(number: number) {
  const place = (number * 7919) % 8000;
  return [1, 20, 400].map((unit) => SYLLABLES[Math.floor(place / unit) % 20]).join("");
}

export const pageTitle = (page: number) => `${word(page)} ${word(page * 3 + 1)} ${word(page >> 6)}`;

const sentence = (seed: number, length: number) =>
  `The ${Array.from({ length }, (_, place) => word(seed * 31 + place * place)).join(" ")}.`;

/** Half of the pages are fed by two conversations, in different waves. */
function conversation(number: number): FedChat {
  const time = (turn: number) => new Date(Date.UTC(2024, 0, 1, number * 6, turn)).toISOString();
  const exchanges = Array.from({ length: EXCHANGES_EACH }, (_, index) => {
    const seed = number * EXCHANGES_EACH + index;
    const page = pageTitle(seed % PAGES);
    return {
      page,
      question: `What about ${page}?`,
      answer: sentence(seed, 60),
      related: pageTitle((seed ^ 1) % PAGES),
    };
  });
  const deltas = Array.from({ length: ITEMS_EACH }, (_, i) => {
    const summary = `Use ${word(number + i)} and ${word(number * i)} for the ${word(number % 400)} ${word(i)}`;
    const fields = { id: `i-${i}`, summary, confidence: "high", hard: true };
    return delta(KINDS[i % KINDS.length], fields, (i % EXCHANGES_EACH) * 2 + 1, time(i));
  });
  const id = `00000000-0000-4000-8000-${String(number).padStart(12, "0")}`;
  return { id, title: `About ${word(number)}`, time: time(0), exchanges, deltas };
}

async function build() {
  const vault = scratchFolder();
  const wiki = await Wiki.open(new FolderStore(vault));
  const each = CONVERSATIONS / WAVES;
  for (let wave = 0; wave < WAVES; wave++) {
    const chats = Array.from({ length: each }, (_, place) => conversation(wave * each + place));
    await feed(wiki, `run-${wave}`, chats);
  }
  // As a large import leaves them.
  await Promise.all([wiki.saveCatalog(), new Ledgers(wiki).saveCache(), (await WikiSearch.of(wiki)).saveCache()]);
  return vault;
}

let built: Promise<string> | undefined;

/**
 * The vault's folder, with its history and caches, written by the product's own code once a run. A benchmark that
 * changes it works on a copy. LARGE_VAULT names a folder that was built before.
 */
export async function largeVault() {
  return process.env.LARGE_VAULT ?? (built ??= build());
}
