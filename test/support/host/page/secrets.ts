import type * as api from "obsidian";
import { messageOf } from "../../../../src/errors";
import { BaseComponent, ButtonComponent } from "./controls";
import { declared } from "./declared";
import { Events } from "./events";
import { setTooltip } from "./functions";
import { ConfirmationModal } from "./modals";
import { Setting } from "./setting";

const stored = (): Record<string, string> => JSON.parse(localStorage.getItem("secrets") ?? "{}");

function checked(id: string) {
  if (typeof id !== "string" || !/^[a-z\d-]+$/.test(id))
    throw new Error("A secret's ID has only lowercase letters, digits and dashes.");
  return id;
}

export class SecretStorage extends declared<api.SecretStorage>(Events) {
  setSecret(id: string, secret: string) {
    localStorage.setItem("secrets", JSON.stringify({ ...stored(), [checked(id)]: secret }));
  }
  getSecret(id: string) {
    return stored()[checked(id)] ?? null;
  }
  listSecrets() {
    return Object.keys(stored());
  }
}

/** Its value is a secret's name, never the secret. */
export class SecretComponent extends declared<api.SecretComponent>(BaseComponent) {
  readonly #app: api.App;
  readonly #nameEl: HTMLElement;
  readonly #button: ButtonComponent;
  #onChange?: (value: string | null) => unknown;

  constructor(app: api.App, containerEl: HTMLElement) {
    super();
    this.#app = app;
    this.#nameEl = containerEl.createDiv("setting-item-display-value");
    this.#button = new ButtonComponent(containerEl).onClick(() => this.#ask());
    this.setValue("");
  }

  setValue(id: string) {
    this.#nameEl.setText(id);
    this.#button.setButtonText(id ? "Change" : "Link...");
    return this;
  }

  setDisabled(disabled: boolean) {
    this.#button.setDisabled(disabled);
    return super.setDisabled(disabled);
  }

  onChange(callback: (value: string | null) => unknown) {
    return this.then(() => (this.#onChange = callback));
  }

  #ask() {
    const modal = new ConfirmationModal(this.#app).setTitle("Link a secret");
    const field = (name: string, type: string) => {
      const setting = new Setting(modal.contentEl).setName(name);
      const input = setting.controlEl.createEl("input", { type });
      setTooltip(input, name);
      return { setting, input };
    };
    const id = field("ID", "text");
    const secret = field("Secret", "password");
    id.input.value = this.#nameEl.getText();
    const choose = (value: string | null) => void this.setValue(value ?? "").#onChange?.(value);
    const save = () => {
      try {
        checked(id.input.value);
      } catch (error) {
        id.setting.setErrorMessage(messageOf(error));
        return true;
      }
      if (secret.input.value) this.#app.secretStorage.setSecret(id.input.value, secret.input.value);
      choose(id.input.value);
    };
    if (id.input.value)
      modal.addButton((button) =>
        button
          .setButtonText("Unlink")
          .setSecondary()
          .onClick(() => choose(null)),
      );
    modal.addButton((button) => button.setButtonText("Save").setCta().onClick(save));
    modal.addCancelButton().open();
  }
}
