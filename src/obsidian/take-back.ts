import { ConfirmationModal, SuggestModal } from "obsidian";
import { UserError } from "../errors";
import { matcher } from "../exports/search";
import { describeReversal } from "../pipeline/describe";
import { recover } from "../pipeline/session";
import { previewTakeBack, runToUndo, takeBack, type Target } from "../pipeline/undo";
import { stemOf } from "../text/paths";
import { isReview } from "../wiki/origin";
import type { SourceRecord } from "../wiki/source-record";
import type { Wiki } from "../wiki/wiki";
import type { Context } from "./context";
import { addList, dated, offer } from "./widgets";

const WORDS = {
  import: { title: "Undo the import?", verb: "Undo", after: "The conversations can be imported again." },
  review: { title: "Undo the review?", verb: "Undo", after: "The page can be reviewed again." },
  conversation: {
    title: "Withdraw the conversation?",
    verb: "Withdraw",
    after: "The conversation is marked never to be imported. Earlier versions of its pages stay in the history.",
  },
};

async function settledWiki(context: Context): Promise<Wiki> {
  const wiki = await context.wiki();
  await recover(wiki, context.controls);
  return wiki;
}

export async function undoLastImport(context: Context): Promise<void> {
  await confirmTakeBack(context, await runToUndo(await context.wiki(), context.controls));
}

export async function withdrawConversation(context: Context): Promise<void> {
  const path = context.app.workspace.getActiveFile()?.path ?? "";
  const wiki = await settledWiki(context);
  const entry = wiki.catalog.at(path);
  const [own] = entry?.kind === "source" ? entry.records : [];
  if (own) return confirmTakeBack(context, { conversationId: own.conversationId });
  const records = entry?.kind === "page" ? await wiki.recordsOf(entry.id) : [];
  if (records.length === 0) throw new UserError("Open the conversation's source note first, or a page that it fed.");
  context.show(new ConversationChooser(context, records));
}

/** Shows what would change, and changes it only when the user agrees. */
export async function confirmTakeBack(context: Context, target: Target, onAgreed?: () => void): Promise<void> {
  const wiki = await settledWiki(context);
  const preview = await previewTakeBack(wiki, target);
  const run = preview.conversations.every(({ id }) => isReview(id)) ? "review" : "import";
  const { title, verb, after } = WORDS["run" in target ? run : "conversation"];
  const modal = new ConfirmationModal(context.app).setTitle(title);
  modal.contentEl.createEl("p", { text: `This takes back ${describeReversal(preview)}` });
  modal.contentEl.createEl("p", { text: `Your own edits and other conversations' text stay. ${after}` });
  const lists = {
    "Pages that change": preview.pages_changed,
    "Notes that go to the trash": [...preview.pages_trashed, ...preview.source_notes_trashed],
  };
  for (const [heading, paths] of Object.entries(lists))
    addList(modal.contentEl, heading, paths, (el, path) => el.setText(stemOf(path)));

  const proceed = async (): Promise<void> => {
    onAgreed?.();
    const waiting = offer(context, "Taking it back…", {});
    const reversal = await takeBack(wiki, target, context.controls).finally(() => waiting.hide());
    context.tell(`Took back ${describeReversal(reversal)}`);
  };
  modal.addButton((button) =>
    button
      .setButtonText(verb)
      .setDestructive()
      .setCta()
      .onClick(() => context.attempt(proceed)),
  );
  modal.addButton((button) => button.setButtonText("Cancel").setCancel().setInitialFocus());
  context.show(modal);
}

class ConversationChooser extends SuggestModal<SourceRecord> {
  constructor(
    private readonly context: Context,
    private readonly records: SourceRecord[],
  ) {
    super(context.app);
    this.setPlaceholder("Choose the conversation to withdraw");
  }

  getSuggestions(query: string): SourceRecord[] {
    const matches = matcher(query);
    return this.records.filter(({ title }) => matches(title));
  }

  renderSuggestion({ title, created }: SourceRecord, el: HTMLElement): void {
    el.createDiv({ cls: "suggestion-title", text: title });
    el.createDiv({ cls: "suggestion-note", text: dated(created) ?? "" });
  }

  onChooseSuggestion({ conversationId }: SourceRecord): void {
    this.context.attempt(() => confirmTakeBack(this.context, { conversationId }));
  }
}
