import { DEFAULT_MODELS, type Prices } from "../model/prices";
import type { RunOptions } from "../pipeline/queue";

/** What data.json holds. */
export interface Settings {
  /** The name of the key in Obsidian's secret storage, and never the key. */
  apiKeySecret: string;
  engine: RunOptions["engine"];
  mainModel: string;
  smallModel: string;
  prices: Prices;
  maxCostUsd: number;
  baseUrl: string;
}

export const ENGINE_NAMES: Record<Settings["engine"], string> = { claude: "Claude", offline: "Offline" };

export const DEFAULT_SETTINGS: Settings = {
  apiKeySecret: "",
  engine: "claude",
  mainModel: DEFAULT_MODELS.main,
  smallModel: DEFAULT_MODELS.small,
  prices: {},
  maxCostUsd: 10,
  baseUrl: "",
};

/** A stored value of the wrong type gives way to its default. This runs at start-up, where zod would cost too much. */
export function settingsFrom(stored: unknown): Settings {
  const fitting = Object.entries(stored ?? {}).filter(
    ([key, value]) => value !== null && typeof value === typeof Reflect.get(DEFAULT_SETTINGS, key),
  );
  return { ...DEFAULT_SETTINGS, ...Object.fromEntries(fitting) };
}
