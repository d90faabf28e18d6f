import { Component, debounce } from "obsidian";
import { messageOf } from "../../errors";
import type { Wiki } from "../../wiki/wiki";
import type { Context } from "../context";
import type { ViewContent } from "./lazy-view";
import { drawNotices } from "./parts";

const PAUSE_MS = 300;
/** History and logs are written after the notes, and hidden files send no event. */
const SETTLE_MS = 3000;

/** A view's content that keeps up with the vault while it is in sight, and costs nothing while it is not. */
export abstract class LiveContent extends Component implements ViewContent {
  /** Undefined when the vault has changed since. */
  private wiki: Promise<Wiki> | undefined;
  private isBehind = true;
  private isWorking = false;
  private isGone = false;
  protected readonly updateSoon = debounce(() => this.update(), PAUSE_MS);

  constructor(
    protected readonly context: Context,
    protected readonly el: HTMLElement,
  ) {
    super();
  }

  protected abstract draw(wiki: Wiki): Promise<void>;

  override onload(): void {
    const { vault, workspace } = this.context.app;
    const updateOnceSettled = debounce(() => this.update(), SETTLE_MS, true);
    const changed = (): void => {
      this.wiki = undefined;
      this.updateSoon();
      updateOnceSettled();
    };
    const events = [vault.on("create", changed), vault.on("modify", changed), vault.on("rename", changed)];
    for (const event of [...events, vault.on("delete", changed)]) this.registerEvent(event);
    this.registerEvent(workspace.on("layout-change", () => this.onResize()));
    this.register(() => {
      this.isGone = true;
      this.updateSoon.cancel();
      updateOnceSettled.cancel();
    });
    workspace.onLayoutReady(() => this.update());
  }

  onResize(): void {
    if (this.isBehind) this.update();
  }

  /** Draws again. Calls that come while it is drawing make one more round. */
  protected update(): void {
    this.isBehind = true;
    if (this.isWorking || this.isGone || !this.context.app.workspace.layoutReady || !this.el.isShown()) return;
    [this.isBehind, this.isWorking] = [false, true];
    (this.wiki ??= this.context.wiki())
      .then((wiki) => this.draw(wiki))
      .catch((error: unknown) => this.fail(error))
      .finally(() => {
        this.isWorking = false;
        this.onResize();
      });
  }

  protected fail(error: unknown): void {
    this.wiki = undefined;
    this.el.empty();
    drawNotices(this.el, [{ level: "warning", text: `The vault could not be read (${messageOf(error)}).` }]);
  }
}
