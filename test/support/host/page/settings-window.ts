import type * as api from "obsidian";
import { activateWindow } from "./dom";
import { Platform } from "./functions";
import { Modal } from "./modals";
import { prepareWindow } from "./windows";

/** Shows the plugin's settings: in a window of their own on a desktop, and over the whole screen on a phone. */
export class SettingsWindow extends Modal {
  tab?: { name: string; content: api.SettingTab };
  #popup: Window | null = null;

  open() {
    if (this.containerEl.isConnected) return;
    const popup = (this.#popup = Platform.isMobile
      ? null
      : openWindow("about:blank", "_blank", "width=900,height=700"));
    if (popup) {
      const { document: doc } = popup;
      doc.write("<!doctype html><title>Settings</title><body>");
      doc.close();
      prepareWindow(popup as typeof window, () => this.app.scope);
      const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules].map((rule) => rule.cssText));
      doc.head.createEl("style", { text: rules.join("\n") });
      doc.body.className = `${document.body.className} is-popout-window`;
      popup.onpagehide = () => this.close();
      activateWindow(popup);
    }
    super.open();
  }

  onOpen() {
    this.modalEl.addClass("mod-settings");
    this.setTitle(Platform.isMobile ? (this.tab?.name ?? "Settings") : "").setContent("");
    const header = this.contentEl.createDiv("vertical-tab-header");
    header.createDiv({ cls: "vertical-tab-header-group-title", text: "Community plugins" });
    if (!this.tab) return;
    header.createDiv({ cls: "vertical-tab-nav-item is-active", text: this.tab.name });
    this.contentEl.append(this.tab.content.containerEl);
    this.tab.content.update();
  }

  onClose() {
    this.tab?.content.hide();
    activateWindow(window);
    this.#popup?.close();
  }
}

const openWindow = window.open.bind(window);
