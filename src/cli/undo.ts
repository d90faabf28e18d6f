import { describeReversal } from "../pipeline/describe";
import { recover } from "../pipeline/session";
import { lastRun, previewTakeBack, runToUndo, takeBack, type Reversal, type Target } from "../pipeline/undo";
import type { UndoFlags } from "./commands/undo";
import { printNotice, printResult } from "./output";
import { prompt } from "./prompt";
import { openWiki, processControls } from "./vault";

function report(verb: string, reversal: Reversal): string {
  const { pages_changed, pages_trashed, source_notes_trashed } = reversal;
  return [
    `${verb} ${describeReversal(reversal)}`,
    ...pages_changed.map((path) => `  change ${path}`),
    ...[...pages_trashed, ...source_notes_trashed].map((path) => `  trash  ${path}`),
  ].join("\n");
}

/** Withdraws a conversation, or without one undoes the last run. */
export async function reverse(conversationId: string | undefined, flags: UndoFlags): Promise<void> {
  const wiki = await openWiki(flags.vault, { writes: !flags.dryRun });
  const controls = processControls();
  let target: Target;
  if (conversationId === undefined) target = flags.dryRun ? lastRun(wiki) : await runToUndo(wiki, controls);
  else {
    if (!flags.dryRun) await recover(wiki, controls);
    target = { conversationId };
  }
  const preview = await previewTakeBack(wiki, target);
  if (flags.dryRun) return printResult(flags, preview, () => report("Would take back", preview));
  if (process.stdin.isTTY && !flags.yes) {
    printNotice(report("This takes back", preview));
    const [reply = ""] = await prompt(["Go ahead? [y/N]"], controls.signal);
    if (!/^\s*y/i.test(reply)) return printNotice("Nothing was changed.");
  }
  const reversal = await takeBack(wiki, target, controls);
  printResult(flags, reversal, () => report("Took back", reversal));
}
