import { utimesSync } from "node:fs";
import { join } from "node:path";
import delay from "delay";
import { expect, it } from "vitest";
import { withSession } from "../../src/pipeline/session";
import { Wiki } from "../../src/wiki/wiki";
import { TestVault } from "../support/vault";

it("never lets two runs that start together overlap", async () => {
  const vault = new TestVault();
  const events: string[] = [];
  const wikis = await Promise.all([1, 2, 3].map(() => Wiki.open(vault.store)));
  const job = async () => {
    events.push("start");
    await delay(50);
    events.push("end");
  };
  await Promise.allSettled(wikis.map((wiki) => withSession(wiki, {}, job)));
  expect(events.join()).toMatch(/^start,end(,start,end)*$/);
});

it("takes over a lock that nobody has touched for a while, without knowing its process", async () => {
  const vault = new TestVault();
  vault.write("InsightMesh/.logs/locks/dead", "\n0\n");
  const nearlyStale = new Date(Date.now() - 7500);
  utimesSync(join(vault.folder, "InsightMesh/.logs/locks/dead"), nearlyStale, nearlyStale);
  expect(await withSession(await Wiki.open(vault.store), {}, async () => "ran")).toBe("ran");
  expect(vault.files("InsightMesh/.logs/locks")).toEqual([]);
});
