import { readdirSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { claudeEngine } from "../../../src/agents/claude/engine";
import type { DraftRequest, Passage } from "../../../src/agents/engine";
import { FolderStore } from "../../../src/cli/folder-store";
import { ModelClient, type ClientOptions } from "../../../src/model/client";
import { DEFAULT_MODELS } from "../../../src/model/prices";
import { startMockApi, type Settings } from "../../support/mock-api";
import { scratchFolder } from "../../support/scratch";

export const KEY = "dummy-key-for-tests";

/** A mock API and a folder. Each `run` is a new client over both, as after a restart. */
export async function rig(settings: Settings = {}) {
  const api = await startMockApi(settings);
  onTestFinished(() => api.close());
  const folder = scratchFolder();
  const store = new FolderStore(folder);
  const run = ({ batchApi = false, ...options }: Partial<ClientOptions> & { batchApi?: boolean } = {}) => {
    const controller = new AbortController();
    const notices: string[] = [];
    const client = new ModelClient({
      apiKey: KEY,
      baseUrl: api.url,
      models: DEFAULT_MODELS,
      maxCostUsd: 10,
      signal: controller.signal,
      store,
      logsFolder: async () => ".logs",
      waitScale: 0.002,
      onNotice: (message) => notices.push(message),
      ...options,
    });
    return { client, engine: claudeEngine(client, { batchApi }), controller, notices };
  };
  const files = () =>
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) =>
        join(entry.parentPath, entry.name)
          .slice(folder.length + 1)
          .replaceAll("\\", "/"),
      );
  return { api, store, run, files };
}

export function passage(index: number, fields: Partial<Passage> = {}): Passage {
  const conversationId = fields.conversationId ?? "bread";
  return {
    conversationId,
    conversationTitle: "Rye starter",
    index,
    anchor: `${conversationId}-${index}`,
    time: "2026-03-14T09:00:00.000Z",
    user: `How do I feed a rye starter on day ${index}?`,
    assistant: `On day ${index} of the ${conversationId} plan, feed the starter twice. Keep it warm and covered.`,
    ...fields,
  };
}

export const passages = (count: number, fields: Partial<Passage> = {}) =>
  Array.from({ length: count }, (_, index) => passage(index, fields));

export const subject = (title = "Rye starter", keywords = ["rye", "starter"]) => ({
  title,
  aliases: [],
  gist: "How to feed it.",
  tags: ["baking"],
  keywords,
});

export const page = (conversationId = "bread", fields: Partial<DraftRequest> = {}): DraftRequest => ({
  subject: subject(),
  blocks: [],
  passages: passages(2, { conversationId }),
  ...fields,
});

export const pages = (count: number) => Array.from({ length: count }, (_, number) => page(`chat${number}`));
