import { PAGE_HELP, vaultCommand, type VaultFlags } from "./options";

export interface HistoryFlags extends VaultFlags {
  diff?: boolean;
}

export const historyCommand = vaultCommand("history", "show where a page came from, and how it changed")
  .argument("<page>", PAGE_HELP)
  .option("--diff", "show what each step changed")
  .action(async (page: string, flags: HistoryFlags) => (await import("../history")).history(page, flags));
