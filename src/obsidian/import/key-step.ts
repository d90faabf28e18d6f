import { Setting } from "obsidian";
import { messageOf } from "../../errors";
import { testKey } from "../../model/test-key";
import type { Context } from "../context";
import { addButton, addButtonRow, addMessage, onEnter } from "../widgets";

const SECRET_NAME = "insightmesh-api-key";

const STEPS = {
  "Create a Claude Console account": "https://platform.claude.com/",
  "Add a few dollars of credit": "https://platform.claude.com/settings/billing",
  "Create a key and copy it": "https://platform.claude.com/settings/keys",
};

export interface KeyWays {
  onKey: () => void;
  onBack: () => void;
  /** Missing when the run is bound to Claude. */
  onOffline?: () => Promise<void>;
}

export function keyStep(el: HTMLElement, signal: AbortSignal, context: Context, ways: KeyWays): void {
  const { apiKeySecret } = context.settings;
  const missing = apiKeySecret && context.keyProblem();
  if (missing) addMessage(el, "warning", missing);
  const why = "Claude writes the pages through Anthropic's API, which is paid by use.";
  el.createEl("p", { text: `${why} A Claude or ChatGPT subscription does not include an API key. To get one:` });
  const steps = el.createEl("ol", "insightmesh-steps");
  for (const [text, href] of Object.entries(STEPS)) steps.createEl("li").createEl("a", { text, href });

  const { controlEl } = new Setting(el).setName("API key").setDesc("Kept in this device's secret storage.");
  const field = controlEl.createEl("input", { type: "password", attr: { "aria-label": "API key", autofocus: true } });
  const verdict = el.createDiv();
  const save = async (): Promise<void> => {
    const [apiKey, name] = [field.value.trim(), apiKeySecret || SECRET_NAME];
    verdict.setText("Testing the key…");
    try {
      await testKey({ ...context.modelSettings(), apiKey, signal });
      context.app.secretStorage.setSecret(name, apiKey);
      await context.saveSettings({ apiKeySecret: name });
      if (!signal.aborted) ways.onKey();
    } catch (error) {
      verdict.empty();
      addMessage(verdict, "error", messageOf(error));
    }
  };
  onEnter(field, save);
  addButton(controlEl, "Test and save", save).setCta();

  const { onOffline, onBack } = ways;
  if (onOffline) {
    const offline = new Setting(el)
      .setName("Or go without a key")
      .setDesc("The offline engine is free and sends nothing. It builds pages from quoted passages.");
    addButton(offline.controlEl, "Use the offline engine", () => context.attempt(onOffline));
  }
  addButton(addButtonRow(el), "Back", onBack);
}
