// Driving and timing the plugin in the test host, where each file call is a round trip on loopback.
import { openHost, type Host, type HostOptions } from "../test/support/browser";
import type { MockApi } from "../test/support/mock-api";
import { KEY } from "./support";

/** With a mock API the engine is Claude, and without one offline. */
export async function inHost<T>({ api, ...options }: HostOptions & { api?: MockApi }, job: (host: Host) => Promise<T>) {
  const settings = api ? { apiKeySecret: "key", baseUrl: api.url } : { engine: "offline" };
  const host = await openHost({ settings, secrets: { key: KEY }, ...options });
  host.page.setDefaultTimeout(120_000);
  return job(host).finally(() => host.close());
}

/** Gives a function that tells the longest task since. The browser reports none under 50 ms. */
export async function watchTasks({ page }: Host) {
  await page.evaluate(`window.tasks = [0];
    new PerformanceObserver((seen) => tasks.push(...seen.getEntries().map((task) => task.duration))).observe({ type: "longtask" });`);
  return () => page.evaluate<number>("sleep(100).then(() => Math.max(...tasks))");
}

type Act = { open: string } | { command: string } | { click: string } | { type: string; into: string };

/** Milliseconds from an act until the frame after the one in which the selector first has text that matches. */
export function untilPainted(host: Host, act: Act, selector: string, pattern = "") {
  return host.run(
    async (app, _api, { act, selector, pattern }) => {
      const having = (query: string, words: string) =>
        [...document.querySelectorAll<HTMLElement>(query)].find((el) => new RegExp(words).test(el.textContent));
      const start = performance.now();
      if ("open" in act) void app.workspace.openLinkText(act.open, "");
      else if ("command" in act) app.commands.executeCommandById(`insightmesh:${act.command}`);
      else if ("click" in act) having("summary, .modal button", act.click).click();
      else Object.assign(having(act.into, ""), { value: act.type }).dispatchEvent(new Event("input"));
      do await new Promise(requestAnimationFrame);
      while (!having(selector, pattern));
      await sleep(0);
      return performance.now() - start;
    },
    { act, selector, pattern },
  );
}

export async function chooseExport(host: Host, path: string) {
  await host.command("Import conversations");
  await host.page.locator("input[multiple]").setInputFiles(path);
}

/** Imports all of an export through the modal. The time runs from "Import" to the result. */
export async function importThroughModal(host: Host, path: string) {
  const { page } = host;
  await chooseExport(host, path);
  await page
    .getByRole("status")
    .getByText(/^[\d,]+ conversations?$/)
    .waitFor();
  const longestTask = await watchTasks(host);
  await page.getByLabel("Select all that match").check();
  await page.getByRole("button", { name: /^Continue with/ }).click();
  await page.getByRole("button", { name: "Import", exact: true, disabled: false }).waitFor();
  const ms = await untilPainted(host, { click: "^Import$" }, ".modal-title", "Import finished");
  return { ms, longestTask: await longestTask() };
}
