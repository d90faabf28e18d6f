import { positive, vaultCommand, type VaultFlags } from "./options";

export interface SearchFlags extends VaultFlags {
  limit: number;
}

export const searchCommand = vaultCommand("search", "find pages and source notes, best first")
  .argument("<words...>", "what to look for; word forms and typos are understood")
  .option("--limit <n>", "show at most this many", positive, 20)
  .action(async (words: string[], flags: SearchFlags) => (await import("../search")).search(words.join(" "), flags));
