// Reading a wiki of 10,000 pages, 3,000 checkpoints and 51,000 ledger items.
import type { Host } from "../test/support/browser";
import { largeVault, PAGES, pageTitle, word } from "./large-vault";
import { inHost, untilPainted, watchTasks } from "./plugin";
import { copyOf, measureBin, percentile, quickest, report } from "./support";

const RUNS = 7;

async function median(time: (run: number) => Promise<number>) {
  const times: number[] = [];
  while (times.length < RUNS) times.push(await time(times.length));
  return percentile(times, 0.5);
}

async function pane(host: Host) {
  const page = (run: number) => pageTitle(Math.floor((run * PAGES) / 6 / RUNS));
  const open = (run: number) => untilPainted(host, { open: page(run) }, ".insightmesh-title", page(run));
  await host.open(page(2 * RUNS));
  report(
    "The pane, first after a start",
    await untilPainted(host, { command: "show-provenance" }, ".insightmesh-title"),
    " ms",
  );
  report("A page and its pane", await median(open), " ms", 100);
  const diff = async (run: number) => {
    await open(RUNS + run);
    await host.page.getByText("Compare versions").waitFor();
    return untilPainted(host, { click: "Changes" }, ".insightmesh-diff");
  };
  report("A diff", await median(diff), " ms", 200);
}

async function ledger(host: Host) {
  const open = async () => {
    await host.run(({ workspace }) => workspace.detachLeavesOfType("insightmesh-ledger"));
    return untilPainted(host, { command: "show-ledger" }, ".insightmesh-ledger .insightmesh-item");
  };
  report("The ledger view, first after a start", await open(), " ms");
  report("The ledger view", await median(open), " ms", 300);
}

async function search(host: Host) {
  const find = (text: string, expected: string) =>
    untilPainted(host, { type: text, into: ".prompt-input" }, ".suggestion-item", expected);
  const opening = await untilPainted(host, { command: "search-wiki" }, ".prompt-input");
  report("Search in the plugin, first after a start", opening + (await find(pageTitle(1), pageTitle(1))), " ms", 2000);
  report(
    "Search in the plugin",
    await median((run) => find(`${pageTitle(97 * run + 5)} ${word(run)}x`, pageTitle(97 * run + 5))),
    " ms",
    50,
  );
}

async function check(host: Host) {
  const longestTask = await watchTasks(host);
  report(
    "Check in the plugin",
    await untilPainted(host, { command: "check-wiki" }, ".insightmesh-check button", "Check again"),
    " ms",
  );
  report("Check in the plugin: longest task", await longestTask(), " ms", 100);
}

export async function largeWiki() {
  const vault = copyOf(await largeVault());
  const bin = (...args: string[]) => quickest(3, () => measureBin(...args, "--vault", vault));
  report("`search`", await bin("search", pageTitle(2)), " ms", 2000);
  report("`check`", await bin("check"), " ms", 5000);
  report("`inspect`", await bin("inspect"), " ms", 1000);
  report("`export`", await bin("export"), " ms", 1000);
  for (const measure of [pane, ledger, search, check]) await inHost({ vault }, measure);
}
