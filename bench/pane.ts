// The pane and the ledger view over the large vault, in the test host, where each file read is a request on loopback.
import { openHost, type Host } from "../test/support/browser";
import { largeVault, PAGES, pageTitle } from "./large-vault";

const RUNS = 7;

type Act = { open: string } | { command: string } | { unfold: string } | { search: string };

/** Milliseconds from an act until the frame after the one in which the selector first has this text. */
function untilPainted(host: Host, act: Act, selector: string, text = "") {
  return host.run(
    async (app, _api, { act, selector, text }) => {
      const having = (query: string, words: string) =>
        [...document.querySelectorAll<HTMLElement>(query)].find((el) => el.textContent.includes(words));
      const start = performance.now();
      if ("open" in act) void app.workspace.openLinkText(act.open, "");
      else if ("command" in act) app.commands.executeCommandById(`insightmesh:${act.command}`);
      else if ("unfold" in act) having("summary", act.unfold).click();
      else Object.assign(having("input[type=search]", ""), { value: act.search }).dispatchEvent(new Event("input"));
      do await new Promise(requestAnimationFrame);
      while (!having(selector, text));
      await sleep(0);
      return performance.now() - start;
    },
    { act, selector, text },
  );
}

export default async function pane() {
  const host = await openHost({ vault: await largeVault() });
  const times: Record<string, number[]> = {};
  const time = async (job: string, act: Act, selector: string, text?: string) =>
    (times[job] ??= []).push(await untilPainted(host, act, selector, text));
  const page = (run: number) => pageTitle(Math.floor((run * PAGES) / 2 / (3 * RUNS)));
  const title = ".insightmesh-title";
  try {
    for (let run = 0; run < RUNS; run++)
      await time("a page, no pane", { open: page(run) }, ".markdown-preview-view .inline-title", page(run));
    await time("the pane, first after a start", { command: "show-provenance" }, title);
    for (let run = RUNS; run < 2 * RUNS; run++) {
      await time("a page and its pane", { open: page(run) }, title, page(run));
      await host.page.getByText("Compare versions").waitFor();
      await time(run === RUNS ? "a diff, first" : "a diff", { unfold: "Changes" }, ".insightmesh-diff");
    }
    for (let run = 0; run < RUNS; run++) {
      await host.run(({ workspace }) => workspace.detachLeavesOfType("insightmesh-ledger"));
      const job = run === 0 ? "the ledger, first after a start" : "the ledger";
      await time(job, { command: "show-ledger" }, ".insightmesh-ledger .insightmesh-item");
    }
    await time("a search in the ledger", { search: "nowhere" }, ".insightmesh-ledger .pane-empty");
  } finally {
    await host.close();
  }
  const median = (all: number[]) => all.toSorted((a, b) => a - b)[all.length >> 1];
  const base = median(times["a page, no pane"]);
  const rows = Object.entries(times).map(([job, all]) => [
    job,
    { ms: Math.round(median(all)), "of a page with no pane": +(median(all) / base).toFixed(1) },
  ]);
  console.table(Object.fromEntries(rows));
}
