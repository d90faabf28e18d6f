import type { Answerer } from "../types";
import { draft } from "./draft";
import { extract } from "./extract";
import { judge } from "./judge";
import { plan } from "./plan";

/** One for each agent. The first that recognises a request answers it, and a request that none knows is echoed. */
export const ANSWERERS: Answerer[] = [plan, extract, judge, draft];
