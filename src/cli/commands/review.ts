import type { Command } from "commander";
import type { Reviewer } from "../../agents/engine";
import { PAGE_HELP, vaultCommand, withModelFlags, type ModelFlags, type VaultFlags } from "./options";

export type ReviewFlags = VaultFlags & ModelFlags;

const reviewCommand = (reviewer: Reviewer, description: string): Command =>
  withModelFlags(vaultCommand(reviewer, description))
    .argument("<page>", PAGE_HELP)
    .action(async (page: string, flags: ReviewFlags) => (await import("../review")).review(reviewer, page, flags));

export const critiqueCommand = reviewCommand("critique", "have Claude read a page beside its sources, for weak spots");
export const researchCommand = reviewCommand("research", "have Claude check a page on the web, and fill its gaps");
