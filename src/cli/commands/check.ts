import { Option } from "commander";
import { vaultCommand, type VaultFlags } from "./options";

export interface CheckFlags extends VaultFlags {
  fix?: boolean;
  merge?: string[];
}

export const checkCommand = vaultCommand("check", "look for dead links, duplicates, contradictions and damage")
  .option("--fix", "mend what has one right answer")
  .addOption(
    new Option("--merge <pages...>", "KEEP OTHER: move all of the second page into the first").conflicts("fix"),
  )
  .action(async (flags: CheckFlags) => (await import("../check")).check(flags));
