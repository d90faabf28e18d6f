import { ConfirmationModal, Modal } from "obsidian";
import { messageOf } from "../errors";
import { checkWiki, describeReport, fixWiki, sectionsOf, type Report } from "../pipeline/check/check";
import type { Finding } from "../pipeline/check/finding";
import { describeMerger, mergePages } from "../pipeline/check/merge";
import { stemOf } from "../text/paths";
import { plural } from "../text/plural";
import type { Wiki } from "../wiki/wiki";
import type { Context } from "./context";
import { addButton, addButtonRow, addList, addMessage, addNoteLink, badge, muted } from "./widgets";

export function showCheck(context: Context): void {
  context.show(new CheckModal(context));
}

class CheckModal extends Modal {
  /** Stays in place, so that a screen reader announces each change. It holds the focus while the rest is redrawn. */
  private readonly status = this.contentEl.createDiv({ attr: { role: "status", tabindex: -1 } });
  private readonly results = this.contentEl.createDiv("insightmesh-findings");
  private readonly buttons = addButtonRow(this.contentEl);

  constructor(private readonly context: Context) {
    super(context.app);
    this.setTitle("Check wiki").modalEl.addClass("insightmesh-check");
  }

  override onOpen(): void {
    this.check();
  }

  private check(): void {
    void this.run("Checking…", checkWiki);
  }

  /** A job goes on to its end if the modal is closed meanwhile. */
  private async run(activity: string, job: (wiki: Wiki) => Promise<Report & { done?: string }>): Promise<void> {
    this.status.setText(activity);
    this.status.focus();
    this.results.empty();
    this.buttons.empty();
    try {
      const report = await job(await this.context.wiki());
      this.status.setText([report.done, describeReport(report)].filter(Boolean).join(" "));
      this.draw(report);
    } catch (error) {
      this.status.empty();
      if (this.modalEl.isConnected) addMessage(this.results, "error", messageOf(error));
      else this.context.tell(messageOf(error));
    }
    addButton(this.buttons, "Check again", () => this.check());
  }

  private draw({ findings }: Report): void {
    for (const section of sectionsOf(findings)) {
      const open = section.findings.some(({ kind }) => kind !== "orphan");
      addList(this.results, section.heading, section.findings, (el, one) => this.drawFinding(el, one), { open });
    }
    const fixable = findings.filter((finding) => finding.fixable).length;
    const fix = (): Promise<void> => this.run("Fixing…", (wiki) => fixWiki(wiki, this.context.controls));
    if (fixable > 0) addButton(this.buttons, `Fix ${plural(fixable, "finding")}`, fix).setCta();
  }

  private drawFinding(el: HTMLElement, { path, line, broken, message, advice, fixable, merge_with }: Finding): void {
    const text = el.createDiv();
    const place = text.createDiv("insightmesh-heading");
    const link = { line: line ? line - 1 : undefined, onLeave: () => this.close() };
    // Obsidian cannot open what is in a hidden folder.
    if (this.app.vault.getFileByPath(path)) addNoteLink(place, this.context, path, link);
    else place.createSpan({ text: path });
    if (line) muted(place, `line ${line}`);
    if (broken) badge(place, "Broken", "error");
    if (fixable) badge(place, "Can be fixed", "success");
    text.createDiv({ text: message });
    muted(text, advice);
    if (merge_with) addButton(el, "Merge…", () => this.confirmMerge(merge_with, path));
  }

  private confirmMerge(one: string, other: string): void {
    const modal = new ConfirmationModal(this.app).setTitle("Which page do you keep?");
    modal.modalEl.addClass("insightmesh-merge");
    modal.contentEl.createEl("p", {
      text: "All blocks and citations of the other page move into it, yours too, and links in the wiki follow. The other page goes to the trash. Your own notes are not changed.",
    });
    const offer = (kept: string, merged: string): void => {
      const merge = async (wiki: Wiki): Promise<Report & { done: string }> => {
        const merger = await mergePages(wiki, kept, merged, this.context.controls);
        return { ...(await checkWiki(wiki)), done: describeMerger(merger) };
      };
      const name = stemOf(kept) === stemOf(merged) ? kept : stemOf(kept);
      modal.addButton((button) =>
        button.setButtonText(`Keep "${name}"`).onClick(() => {
          // Closing gives the focus back to a button that is about to go.
          modal.close();
          void this.run("Merging…", merge);
        }),
      );
    };
    offer(one, other);
    offer(other, one);
    modal.addButton((button) => button.setButtonText("Cancel").setCancel().setInitialFocus());
    this.context.show(modal);
  }
}
