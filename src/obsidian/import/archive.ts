import { Events } from "obsidian";
import { messageOf, UserError } from "../../errors";
import type { Conversation } from "../../exports/conversation";
import type { ExportFile } from "../../exports/file";
import { Keeper } from "../../exports/keeper";
import { listConversations, type Listed } from "../../exports/listing";
import { setNever } from "../../pipeline/amend";
import { Cursors } from "../../pipeline/cursors";
import { statusOf, type Status } from "../../pipeline/standing";
import type { Wiki } from "../../wiki/wiki";
import type { Context } from "../context";

export interface Row extends Listed {
  status: Status;
}

/** The chosen export as far as it has been read, and where each conversation stands. It fires "change". */
export class Archive extends Events {
  readonly name: string;
  readonly rows = new Map<string, Row>();
  readonly keeper = new Keeper();
  readonly warnings: string[] = [];
  fraction = 0;
  /** Nothing may be imported before this, because damage can lie at the file's very end. */
  isWhole = false;
  private readonly closed = new AbortController();
  readonly signal = this.closed.signal;

  constructor(
    private readonly context: Context,
    private readonly files: ExportFile[],
  ) {
    super();
    this.name = files[0]?.name.split("/")[0] ?? "";
  }

  async read(): Promise<void> {
    const statuses = this.context.wiki().then((wiki) => this.statuses(wiki));
    const listing = listConversations(this.files, {
      signal: this.signal,
      onWarning: (message) => this.warnings.push(message),
      onProgress: (fraction) => (this.fraction = fraction),
      onRow: async (row, conversation) => {
        const statusIn = await statuses;
        const status = await statusIn(conversation);
        await this.keeper.add(conversation);
        this.rows.set(row.id, { ...row, status });
        this.trigger("change");
      },
    });
    await Promise.all([statuses, listing]);
    if (this.rows.size === 0) throw new UserError(`${this.name} has no conversation with any text in it.`);
    this.isWhole = true;
    this.trigger("change");
  }

  async setNever(rows: Row[], never: boolean): Promise<void> {
    const wiki = await this.context.wiki();
    const facts = rows.map(({ id, provider, created }) => ({ conversationId: id, provider, created }));
    await setNever(wiki, facts, never, this.context.controls);
    const statusIn = await this.statuses(wiki);
    for await (const conversation of this.keeper.read(rows.map(({ id }) => id))) {
      const row = this.rows.get(conversation.id);
      if (row) row.status = await statusIn(conversation);
    }
    this.trigger("change");
  }

  close(): void {
    this.closed.abort();
  }

  private async statuses(wiki: Wiki): Promise<(conversation: Conversation) => Promise<Status>> {
    const cursors = await Cursors.open(wiki, wiki.logsFolder);
    return (conversation) =>
      statusOf(wiki, cursors, conversation, this.name).catch((error: unknown) => {
        this.warnings.push(messageOf(error));
        return "failed";
      });
  }
}
