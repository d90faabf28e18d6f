import { DEFAULT_MODELS, priceProblems } from "../model/prices";
import type { ModelSettings } from "../pipeline/engines";
import type { ModelFlags } from "./commands/options";

/** The key is all that is taken from the environment. */
export function modelSettings(flags: ModelFlags): ModelSettings {
  return {
    apiKey: process.env.ANTHROPIC_API_KEY?.trim() ?? "",
    baseUrl: flags.baseUrl,
    models: { main: flags.model ?? DEFAULT_MODELS.main, small: flags.smallModel ?? DEFAULT_MODELS.small },
    prices: flags.price,
    maxCostUsd: flags.maxCost,
  };
}

/** For pre-flight: all that would keep Claude from being called. */
export function modelProblems(
  flags: ModelFlags,
  { needsKey, hasOffline = true }: { needsKey: boolean; hasOffline?: boolean },
): string[] {
  if (flags.engine === "offline") return [];
  const { apiKey, baseUrl, models, prices } = modelSettings(flags);
  const isWebAddress = baseUrl === undefined || (URL.canParse(baseUrl) && /^https?:/i.test(baseUrl));
  const otherWay = hasOffline ? ", or use --engine offline, which needs none" : "";
  return [
    ...(apiKey || !needsKey ? [] : [`There is no API key: set ANTHROPIC_API_KEY${otherWay}.`]),
    ...(isWebAddress ? [] : ["--base-url must be an address that starts with https:// or http://."]),
    ...priceProblems(models, prices),
  ];
}
