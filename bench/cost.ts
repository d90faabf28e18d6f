// What runs cost by the requests that the mock really received, and how close the estimate came.
import { readFileSync } from "node:fs";
import { countTokens } from "../src/model/tokens";
import { chat, exportFile, type Pair } from "../test/support/chats";
import { startMockApi } from "../test/support/mock-api";
import { scratchFolder } from "../test/support/scratch";
import { importThroughModal, inHost } from "./plugin";
import { makeExport, measureBin, report } from "./support";

const EXCHANGES = 200;
const TOKENS = 130_000;

/** Synthetic text, cut to the size of the target. */
async function longConversation() {
  const { path } = makeExport("claude", 1, `--exchanges=${2 * EXCHANGES}`, "--fixed");
  const { exchanges } = JSON.parse((await measureBin("show", path, "--conversation", "0", "--json")).stdout);
  const pairs = Array.from({ length: EXCHANGES }, (_, index): Pair => {
    const [{ user, assistant }, next] = exchanges.slice(2 * index);
    return [user, `${assistant}\n\n${next.assistant}`];
  });
  const share = TOKENS / countTokens(pairs.flat().join(""));
  const cut = (text: string) => text.slice(0, Math.round(text.length * share));
  return exportFile([
    chat(
      "long",
      "A long conversation",
      pairs.map(([user, assistant]) => [cut(user), cut(assistant)]),
    ),
  ]);
}

async function priced(name: string, path: string, vault: string, flags: string[], most?: number) {
  const api = await startMockApi();
  const args = [path, "--all", "--vault", vault, "--base-url", api.url, "--max-cost=100", "--json", ...flags];
  const estimate = JSON.parse((await measureBin("estimate", ...args)).stdout).cost_usd;
  await measureBin("batch", ...args).finally(() => api.close());
  report(name, api.costUsd, " USD", most);
  report(`${name}: error of the estimate`, 100 * Math.abs(estimate / api.costUsd - 1), "%", 25);
}

export async function cost() {
  const long = await longConversation();
  await priced("200 exchanges", long, scratchFolder(), [], 0.5);
  await priced("200 exchanges, batched", long, scratchFolder(), ["--batch-api"], 0.3);
  const api = await startMockApi();
  await inHost({ api }, (host) => importThroughModal(host, long)).finally(() => api.close());
  report("200 exchanges, through the plugin", api.costUsd, " USD", 0.5);

  const [archive, vault] = [JSON.parse(readFileSync(makeExport("claude", 300).path, "utf8")), scratchFolder()];
  await priced("150 conversations", exportFile(archive.slice(0, 150)), vault, []);
  await priced("The next 150, into the same vault", exportFile(archive), vault, []);
}
