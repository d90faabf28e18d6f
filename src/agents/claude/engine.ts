import pLimit from "p-limit";
import { breathe } from "../../breathe";
import type { ModelClient } from "../../model/client";
import type { Engine } from "../engine";
import { draft } from "./draft";
import { extract } from "./extract";
import { judge } from "./judge";
import { plan } from "./plan";

export function claudeEngine(client: ModelClient, { batchApi }: { batchApi: boolean }): Engine {
  const inTurn = pLimit(1);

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
    plan: (request) => paced(() => plan(client, request)),
    extract: (request) => paced(() => extract(client, request)),
    judge: (request) => paced(() => judge(client, request)),
    draft: (request) => paced(() => draft(client, request, batchApi)),
  };
}
