import { PluginSettingTab, type Setting, type SettingDefinitionItem, type SettingGroupItem } from "obsidian";
import { messageOf } from "../errors";
import { isListed, type Models } from "../model/prices";
import type { Context } from "./context";
import { DEFAULT_SETTINGS, ENGINE_NAMES, type Settings } from "./settings";

const isAmount = (value: number): boolean => Number.isFinite(value) && value >= 0;

export class SettingsTab extends PluginSettingTab {
  override icon = "messages-square";

  constructor(private readonly context: Context) {
    super(context.app, context.plugin);
  }

  override getSettingDefinitions(): SettingDefinitionItem<keyof Settings>[] {
    const { context } = this;
    return [
      {
        name: "API key",
        desc: "An Anthropic key from platform.claude.com. A chat subscription does not include one. It stays in this device's secret storage, outside the vault.",
        control: { type: "secret", key: "apiKeySecret" },
      },
      {
        name: "The key is not on this device",
        desc: "Obsidian syncs a secret's name but never the secret. Enter the key above on each device.",
        searchable: false,
        visible: () => context.settings.apiKeySecret !== "" && context.keyProblem() !== null,
      },
      {
        name: "Test key",
        desc: "Checks the key and both models. It costs nothing.",
        render: (setting) => this.renderKeyTest(setting),
      },
      {
        name: "Engine",
        desc: "Claude writes the better pages. The offline engine quotes the best passages, needs no key and sends nothing.",
        control: { type: "dropdown", key: "engine", options: ENGINE_NAMES },
      },
      {
        name: "Spending cap",
        desc: "No run spends more than this many US dollars.",
        control: {
          type: "number",
          key: "maxCostUsd",
          defaultValue: DEFAULT_SETTINGS.maxCostUsd,
          min: 0,
          step: "any",
          validate: (value) => (isAmount(value) ? undefined : "Give an amount in dollars, such as 2.50."),
        },
      },
      {
        type: "group",
        heading: "Models",
        items: [
          ...this.modelItems("main", "Writing model", "Drafts the pages, which is most of the cost."),
          ...this.modelItems("small", "Planning model", "Finds topics and decisions, and matches them to pages."),
        ],
      },
      {
        type: "group",
        heading: "Advanced",
        items: [
          {
            name: "Base URL",
            desc: "Where requests go, and the key with them. Leave it empty for Anthropic.",
            control: {
              type: "text",
              key: "baseUrl",
              placeholder: "https://api.anthropic.com",
              validate: (url) =>
                /^\s*(https?:\/\/\S+\s*)?$/i.test(url) ? undefined : "Give an address that starts with https://.",
            },
          },
        ],
      },
    ];
  }

  /** Rows come and go with the key and the models. */
  override async setControlValue(key: string, value: unknown): Promise<void> {
    await super.setControlValue(key, value);
    this.refreshDomState();
  }

  private modelItems(role: keyof Models, name: string, desc: string): SettingGroupItem<keyof Settings>[] {
    const key = `${role}Model` as const;
    const model = (): string => this.context.modelSettings().models[role];
    return [
      { name, desc, control: { type: "text", key, placeholder: DEFAULT_SETTINGS[key] } },
      {
        name: `${name}'s price`,
        desc: "It is not known, and the spending cap needs it. Give US dollars for a million tokens, in and out.",
        visible: () => !isListed(model()),
        render: (setting) => this.renderPrice(setting, model),
      },
    ];
  }

  /** A price belongs to one model id, and counts only once both of its halves are given. */
  private renderPrice(setting: Setting, model: () => string): void {
    const { context } = this;
    const fields = (["input", "output"] as const).map((side) =>
      setting.controlEl.createEl("input", {
        cls: "insightmesh-price-field",
        type: "number",
        value: String(context.settings.prices[model()]?.[side] ?? ""),
        placeholder: side,
        attr: { "aria-label": `Price of ${side} tokens`, min: 0, step: "any" },
      }),
    );
    setting.controlEl.addEventListener("input", () => {
      const [input = NaN, output = NaN] = fields.map((field) => field.valueAsNumber);
      const prices = { ...context.settings.prices, [model()]: { input, output } };
      if (!isAmount(input) || !isAmount(output)) delete prices[model()];
      context.attempt(() => context.saveSettings({ prices }));
    });
  }

  private renderKeyTest(setting: Setting): void {
    const { context } = this;
    const verdict = setting.descEl.createDiv({ attr: { role: "status" } });
    const test = async (): Promise<string> => {
      const { testKey } = await import("../model/test-key");
      await testKey({ ...context.modelSettings(), signal: context.controls.signal });
      return "The key works.";
    };
    setting.addButton((button) =>
      button.setButtonText("Test key").onClick(async () => {
        verdict.setText("Testing…");
        verdict.setText(context.keyProblem() ?? (await test().catch(messageOf)));
      }),
    );
  }
}
