import { vaultCommand, withModelFlags, type ModelFlags, type VaultFlags } from "./options";

export interface AskFlags extends VaultFlags, ModelFlags {
  save?: boolean;
}

export const askCommand = withModelFlags(vaultCommand("ask", "answer a question from the wiki, with citations"))
  .argument("<question...>", "in your own words")
  .option("--save", "keep the question and its answer in a source note")
  .action(async (words: string[], flags: AskFlags) => (await import("../ask")).ask(words.join(" "), flags));
