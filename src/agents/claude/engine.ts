import pLimit from "p-limit";
import { breathe } from "../../breathe";
import type { ModelClient } from "../../model/client";
import type { Engine } from "../engine";
import { draft } from "./draft";
import { extract } from "./extract";
import { judge } from "./judge";
import { plan } from "./plan";

/** Twice what can be in flight. An archive's other requests are not built, and held in memory, until their turn. */
const READ_AT_ONCE = 256;

export function claudeEngine(client: ModelClient, { batchApi }: { batchApi: boolean }): Engine {
  const inTurn = pLimit(1);
  const reading = pLimit(READ_AT_ONCE);

  /** Callers start thousands of jobs at once. Their requests are built one by one, so the interface stays usable. */
  async function paced<T>(start: () => Promise<T>): Promise<T> {
    const { job } = await inTurn(async () => {
      await breathe();
      return { job: start() };
    });
    return job;
  }

  return {
    name: "claude",
    plan: (request) => reading(() => paced(() => plan(client, request))),
    extract: (request) => reading(() => paced(() => extract(client, request))),
    judge: (request) => paced(() => judge(client, request)),
    draft: (request) => paced(() => draft(client, request, batchApi)),
  };
}
