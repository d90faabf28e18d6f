import type { Answerer } from "../types";
import { answer, refine } from "./ask";
import { draft } from "./draft";
import { extract } from "./extract";
import { judge } from "./judge";
import { plan } from "./plan";
import { critic, researcher, search } from "./review";

/** One for each agent. The first that recognises a request answers it, and a request that none knows is echoed. */
export const ANSWERERS: Answerer[] = [plan, extract, judge, draft, refine, answer, critic, search, researcher];
