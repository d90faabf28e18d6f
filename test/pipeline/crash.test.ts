import { describe, expect, it, vi } from "vitest";
import { chat, exportFile, june, longPairs, march, STARTER, tyres } from "../support/chats";
import { FaultyStore, type Fault } from "../support/faulty-store";
import { TestVault } from "../support/vault";
import { useMockApi } from "../support/with-api";

const mock = useMockApi();
const PAGE = "InsightMesh/Rye starter.md";

/** Stops `job` at each of its writes in turn, and checks that running it again gives what an undisturbed run gives. */
async function sweep(
  start: TestVault,
  fault: Fault,
  job: (vault: TestVault, store?: FaultyStore) => Promise<unknown>,
  check?: (lostWrites: string[]) => void,
) {
  const undisturbed = start.copy();
  await job(undisturbed);
  const expected = undisturbed.timeless();
  const commits = undisturbed.git("log", "--format=%s").replace(/run:\S+/, "");
  for (let at = 1; ; at++) {
    const vault = start.copy();
    const store = new FaultyStore(vault.store, { ...fault, at });
    mock.api.calls.length = 0;
    await job(vault, store).catch(() => undefined);
    if (!store.struck) return expect(at).toBeGreaterThan(10);
    await job(vault);
    const where = `stopped at write ${at}, ${store.writes[at - 1]}`;
    expect(vault.timeless(), where).toEqual(expected);
    expect(vault.git("log", "--format=%s").replace(/run:\S+/, ""), where).toBe(commits);
    vault.git("fsck", "--strict");
    check?.(store.writes.slice(at - 1));
  }
}

describe.each([{ torn: false }, { torn: true }])("a run that is stopped at any write (%o)", (fault) => {
  it("is finished by the next, on a new vault", async () => {
    const input = exportFile([march()]);
    await sweep(new TestVault(), fault, (vault, store) => vault.import(input, { store }));
  });

  it("is finished by the next, on a page that the user has edited, and asks for no stored reply again", async () => {
    const start = new TestVault();
    await start.import([chat("march", "Rye starter", STARTER.slice(0, 2))], { api: mock.api });
    start.edit(PAGE, (text) => `${text}\nMy own note: 茶.\n`);
    const input = exportFile([march(), june(), tyres()]);
    await sweep(
      start,
      fault,
      (vault, store) => vault.import(input, { store, api: mock.api }),
      (lostWrites) => {
        const requests = mock.api.calls.map(({ body }) => JSON.stringify(body));
        const repeats = requests.length - new Set(requests).size;
        // Only a reply that was on its way when the run died may be asked for again.
        if (!lostWrites.some((path) => path.includes("/replies/"))) expect(repeats).toBe(0);
      },
    );
  });
});

it("finishes a long conversation that is stopped between the commits of its checkpoints", async () => {
  const input = exportFile([chat("long", "Pottery", longPairs(210, 10))]);
  const job = (vault: TestVault, store?: FaultyStore) => vault.import(input, { store, api: mock.api });
  await sweep(new TestVault(), { torn: true, only: /journal|checkpoint\.json|\/[^/]*Pottery\.md$/ }, job, () => {
    const requests = mock.api.calls.map(({ body }) => JSON.stringify(body));
    expect(new Set(requests).size).toBe(requests.length);
  });
});

it("finishes an undo that is stopped at any write", async () => {
  const start = new TestVault();
  await start.import([march()]);
  await start.import([june(), tyres()]);
  await sweep(start, { torn: true }, async (vault, store) => {
    // An import of nothing new finishes what the journal holds. The undo is asked for again only if it had not begun.
    await vault.import([march()], { store });
    if (vault.has("InsightMesh/Gravel tyres.md")) await vault.undo(store);
  });
});

it("never takes back a second import when an undo that failed is tried again", async () => {
  for (let at = 1; ; at++) {
    const vault = new TestVault();
    await vault.import([march()]);
    await vault.import([tyres()]);
    const store = new FaultyStore(vault.store, { at, code: "ENOSPC", once: true });
    await vault
      .undo(store)
      .catch(() => vault.undo())
      .catch(({ message }) => expect(message).toContain("nothing else was taken back"));
    expect(vault.pages(), `failed at ${store.writes[at - 1]}`).toContain("InsightMesh/Rye starter.md");
    if (!store.struck) return expect(at).toBeGreaterThan(10);
  }
});

it("never takes a limited run that was stopped at its very end for the next one", async () => {
  const input = exportFile([march()]);
  for (let at = 1; ; at++) {
    const vault = new TestVault();
    const store = new FaultyStore(vault.store, { at });
    await vault.import(input, { store, maxExchanges: 1 }).catch(() => undefined);
    if (!store.struck) return expect(at).toBeGreaterThan(10);
    const { exchanges_processed } = await vault.import(input, { maxExchanges: 1 });
    expect(exchanges_processed, `stopped at ${store.writes[at - 1]}`).toBe(1);
  }
});

it("looks through the vault no more often for finishing a large undo than a small one", async () => {
  const listings = async (count: number) => {
    const vault = new TestVault();
    await vault.import(Array.from({ length: count }, (_, number) => chat(`c${number}`, "Rye starter", STARTER)));
    await expect(vault.undo(new FaultyStore(vault.store, { at: 1, only: /checkpoint\.json$/ }))).rejects.toThrow();
    const notes = vi.spyOn(vault.store, "notes");
    await vault.import([tyres()]);
    return notes.mock.calls.length;
  };
  expect(await listings(20)).toBe(await listings(2));
});

it.each(["ENOSPC", "EACCES"] as const)("says what to do about %s, and recovers", async (code) => {
  const [vault, undisturbed] = [new TestVault(), new TestVault()];
  await undisturbed.import([march(), tyres()]);
  const store = new FaultyStore(vault.store, { code, torn: true, at: 2, only: /\.md$/ });
  await expect(vault.import([march(), tyres()], { store })).rejects.toThrow(/disk is full or the folder read-only/);
  await vault.import([march(), tyres()]);
  expect(vault.timeless()).toEqual(undisturbed.timeless());
});

it("logs what its drafts have cost when a note cannot be written", async () => {
  const vault = new TestVault();
  const store = new FaultyStore(vault.store, { code: "EACCES", at: 1, only: /\.md$/ });
  await expect(vault.import([march()], { store, api: mock.api })).rejects.toThrow(/read-only/);
  const [log] = vault.files("InsightMesh/.logs/runs").map((path) => vault.json(path));
  expect(mock.api.callsOf("draft")).toHaveLength(1);
  expect(log.cost_usd).toBeCloseTo(mock.api.costUsd, 5);
});

describe("what the user does between a crash and the next run", () => {
  async function crashedBefore(path: RegExp) {
    const vault = new TestVault();
    await vault.import([march()]);
    const store = new FaultyStore(vault.store, { at: 1, only: path });
    await expect(vault.import([june()], { store })).rejects.toThrow();
    return vault;
  }

  it("keeps an edit to a page that was not written yet, and still adds the new blocks", async () => {
    const vault = await crashedBefore(/^InsightMesh\/Rye starter\.md$/);
    vault.editBody(PAGE, (text) => text.replace("is hungry", "is really hungry"));
    await vault.import([june()]);
    expect(vault.read(PAGE)).toContain("is really hungry");
    expect(vault.read(PAGE)).toContain("Chlorinated water");
  });

  it("does not bring back a new block that they deleted from a page that was written", async () => {
    const vault = await crashedBefore(/checkpoint\.json$/);
    vault.edit(PAGE, (text) => text.replace(/^Chlorinated water.*\n/m, ""));
    await vault.import([june()]);
    expect(vault.read(PAGE)).not.toContain("Chlorinated water");
  });

  it("follows a renamed page, a renamed source note and a moved folder", async () => {
    const vault = await crashedBefore(/^InsightMesh\/Rye starter\.md$/);
    vault.move(PAGE, "Baking/Levain.md");
    vault.move("InsightMesh/Sources/2026-06-02 Rye starter.md", 'InsightMesh/Sources/The "June" chat.md');
    vault.move("InsightMesh", "Wiki");
    await vault.import([june()]);
    expect(vault.pages()).toEqual(["Baking/Levain.md"]);
    expect(vault.read("Baking/Levain.md")).toContain("Chlorinated water");
    expect(vault.danglingCitations()).toEqual([]);
    expect(vault.has("InsightMesh")).toBe(false);
  });
});

describe("a provenance failure", () => {
  it.each([/\.history\/\.git\//, /\.history\//])(
    "in %s does not fail the run, and the next commit sweeps up",
    async (only) => {
      const vault = new TestVault();
      await vault.import([tyres()]);
      const log = await vault.import([march()], {
        store: new FaultyStore(vault.store, { at: 1, code: "EACCES", only }),
      });
      expect(log).toMatchObject({ status: "completed", pages_created: [PAGE] });
      expect(log.warnings.join()).toContain("[provenance]");
      await vault.import([june()]);
      expect(vault.git("log", "--format=%B")).toContain("checkpoint:cp-001 conversation:march]");
      expect(vault.git("ls-tree", "-r", "--name-only", "HEAD")).toContain("checkpoints/march/cp-001.json");
      vault.git("fsck", "--strict");
    },
  );

  it("leaves a damaged ledger file as it is, and names it", async () => {
    const vault = new TestVault();
    await vault.import([tyres()]);
    const log = "InsightMesh/.history/ledger/tyres/provenance.jsonl";
    vault.edit(log, (text) => text.slice(0, -20));
    const damaged = vault.read(log);
    const { warnings } = await vault.import([tyres()], { reprocess: true });
    expect(warnings.join()).toMatch(/provenance\.jsonl.*line \d/);
    expect(vault.read(log)).toBe(damaged);
  });
});

describe("a journal that another version left", () => {
  const leave = async (vault: TestVault, version: number) => {
    const note = { id: "left", path: "InsightMesh/Left.md", before: null, after: "Written late.\n", change: null };
    const commit = { message: "Left over", time: "2026-03-14T10:00:00.000Z", files: [["ledger/left.json", "{}"]] };
    const logs = [["InsightMesh/.logs/left.txt", "Logged"]];
    await vault.store.write("InsightMesh/.logs/journal/0.json", JSON.stringify([note]));
    await vault.store.write(
      "InsightMesh/.logs/journal.json",
      JSON.stringify({ version, root: "InsightMesh", commit, logs, parts: 1 }),
    );
  };

  it("is carried out in full when it is of version 1", async () => {
    const vault = new TestVault();
    await leave(vault, 1);
    await vault.import([march()]);
    expect(await vault.store.read("InsightMesh/Left.md")).toBe("Written late.\n");
    expect(await vault.store.read("InsightMesh/.logs/left.txt")).toBe("Logged");
    expect(vault.git("log", "--format=%s", "--", "ledger/left.json").trim()).toBe("Left over");
  });

  it("is refused and kept when it is of a later version", async () => {
    const vault = new TestVault();
    await leave(vault, 3);
    await expect(vault.import([march()])).rejects.toThrow(/newer InsightMesh/);
    expect(await vault.store.read("InsightMesh/.logs/journal.json")).toContain('"version":3');
  });
});
