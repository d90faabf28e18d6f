import type { Answer, Engine } from "../engine";
import { draftPage } from "./draft";
import { extractDeltas } from "./extract";
import { planTopics } from "./plan";

const free = <T>(value: T): Answer<T> => ({ value, model: null, costUsd: 0 });

/** The engine without a model: deterministic, and it sends nothing. */
export const offlineEngine: Engine = {
  name: "offline",
  plan: (request) => Promise.resolve(free(planTopics(request))),
  extract: (request) => Promise.resolve(free(extractDeltas(request))),
  judge: ({ pairs }) => Promise.resolve(free(pairs.map(() => "related" as const))),
  draft: (request) => Promise.resolve(free(draftPage(request))),
};
