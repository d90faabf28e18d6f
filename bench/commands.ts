// Every command, on the vaults of 300 and of 3,000 conversations. Models answer at once, so times are the product's own.
import { basename, join } from "node:path";
import { startMockApi, type MockApi } from "../test/support/mock-api";
import { REPOSITORY } from "../test/support/scratch";
import { archives, type Archive } from "./archive";
import { inHost, untilPainted } from "./plugin";
import { copyOf, makeExport, measureBin, printHeader, printRow, rounded, type Measured } from "./support";

type Timings = Record<string, Pick<Measured, "ms" | "peakMiB">>;

/** A copy of the vault, and what the commands work on. Synthetic chats decide nothing, so the example is added. */
async function subjectsOf(archive: Archive) {
  const copy = copyOf(archive.vault);
  const json = async (...args: string[]) => JSON.parse((await measureBin(...args, "--vault", copy, "--json")).stdout);
  const log = await json("batch", join(REPOSITORY, "examples/conversations.json"), "--all", "--engine=offline");
  const [item] = await json("inspect");
  const page = { path: log.pages_created[0] as string, title: basename(log.pages_created[0], ".md") };
  return { copy, item, page };
}

async function throughBin(archive: Archive, api: MockApi) {
  const { copy, item, page } = await subjectsOf(archive);
  const more = makeExport("chatgpt", 1, "--seed=0").path;
  const vault = ["--vault", copy];
  const model = [...vault, "--base-url", api.url];
  const one = [...vault, "--conversation", item.conversation];
  const lines = [
    ["list", archive.path],
    ["show", archive.path, "--conversation=0"],
    ["estimate", archive.path, "--all", "--reprocess", ...model],
    ["batch", more, "--all", ...model],
    ["undo", ...vault],
    ["history", page.path, "--diff", ...vault],
    ["search", page.title, ...vault],
    ["ask", `What about ${page.title}?`, ...model],
    ["critique", page.path, ...model],
    ["research", page.path, ...model],
    ["check", ...vault],
    ...["inspect", "export", "replay", "suggest-memory", "resume"].map((name) => [name, ...vault]),
    ["changed", "--since", item.lastTouched, ...vault],
    ["explain", item.id, ...vault],
    ["save", ...one],
    ["withdraw", item.conversation, ...vault],
  ];
  const timings: Timings = {};
  for (const args of lines) timings[`\`${args[0]}\``] = await measureBin(...args);
  return timings;
}

async function throughPlugin(archive: Archive, api: MockApi) {
  const { copy, page } = await subjectsOf(archive);
  return inHost({ vault: copy, api }, async (host) => {
    const timings: Timings = {};
    const time = async (name: string, selector: string, pattern = "", then?: () => Promise<number>) => {
      const opening = await untilPainted(host, { command: name.toLowerCase().replaceAll(" ", "-") }, selector, pattern);
      const ms = opening + ((await then?.()) ?? 0);
      timings[name] = { ms, peakMiB: await host.page.evaluate<number>("performance.memory.usedJSHeapSize / 2 ** 20") };
      await host.page.keyboard.press("Escape");
      await host.page.evaluate("document.querySelectorAll('.notice').forEach((notice) => notice.click())");
    };
    await host.open(page.path);
    await time("Show provenance", ".insightmesh-title");
    await time("Import conversations", "input[multiple]");
    await time("Search wiki", ".prompt-input", "", () =>
      untilPainted(host, { type: page.title, into: ".prompt-input" }, ".insightmesh-search-snippet"),
    );
    await time("Ask a question", ".insightmesh-ask textarea", "", async () => {
      await host.page.locator(".insightmesh-ask textarea").fill(`What about ${page.title}?`);
      return untilPainted(host, { click: "^Ask$" }, ".insightmesh-ask-log a");
    });
    await time("Copy working set", ".notice");
    await time("Critique this page", ".notice", "\\$");
    await time("Research this page", ".notice", "\\$");
    await time("Undo last import", ".modal", "This takes back");
    await time("Withdraw this conversation", ".suggestion-item, .modal");
    await time("Check wiki", ".insightmesh-check button", "Check again");
    await time("Show ledger", ".insightmesh-ledger .insightmesh-item");
    return timings;
  });
}

export async function commands() {
  const { smalls, large } = await archives();
  const api = await startMockApi();
  for (const [memory, measure] of Object.entries({ "Peak MiB": throughBin, "Heap MiB": throughPlugin })) {
    const [few, many] = [await measure(smalls[0], api), await measure(large, api)];
    printHeader("Command", "300, ms", "3,000, ms", "Growth", memory);
    for (const [name, { ms, peakMiB }] of Object.entries(many)) {
      printRow(name, Math.round(few[name].ms), Math.round(ms), `${rounded(ms / few[name].ms)}×`, Math.round(peakMiB));
    }
  }
  await api.close();
}
