import { createHash } from "node:crypto";
import { describe, expect, it } from "vitest";
import { chat, exportFile, flat, june, march, STARTER, tyres, TYRES, type Pair } from "../support/chats";
import { TestVault } from "../support/vault";
import { useMockApi } from "../support/with-api";

const mock = useMockApi();
const PAGE = "InsightMesh/Rye starter.md";
const SOURCE = "InsightMesh/Sources/2026-03-14 Rye starter.md";
const DRYING: Pair = ["Can a rye starter be dried?", "Dried rye starter flakes last for years in a sealed jar."];
const starter = (...pairs: Pair[]) => chat("march", "Rye starter", pairs);
const sent = () =>
  mock.api
    .callsOf("plan")
    .map(({ text }) => text)
    .join();

describe.each([
  ["on the same device", (vault: TestVault) => vault],
  ["on a device that has only the notes", (vault: TestVault) => vault.synced()],
])("the next export, %s", (_, device) => {
  async function imported(...chats: unknown[]) {
    const vault = new TestVault();
    await vault.import(chats, { api: mock.api });
    mock.api.calls.length = 0;
    return device(vault);
  }

  it("costs nothing and writes nothing for what is finished or was small talk, under any file name", async () => {
    const chats = [march(), chat("hello", "Hi", [["Hello!", "Hello! How can I help?"]])];
    const vault = await imported(...chats);
    const before = vault.contents();
    await vault.import(exportFile(chats, "later.json"), { api: mock.api });
    expect(mock.api.calls).toEqual([]);
    expect(vault.contents()).toEqual(before);
  });

  it("costs only the new exchanges of a conversation that has grown", async () => {
    const vault = await imported(march());
    const log = await vault.import(exportFile([starter(...STARTER, DRYING)], "later.json"), { api: mock.api });
    expect(log).toMatchObject({ exchanges_processed: 1, pages_updated: [PAGE] });
    expect(sent()).not.toContain("Why does my rye starter");
    expect(vault.properties(PAGE).provenance).toMatchObject({ total_edits: 2, exchange_count: 4 });
    expect(vault.json(vault.properties(PAGE).provenance.latest_checkpoint)).toMatchObject({
      checkpoint_id: "cp-002",
      exchanges: [{ index: 3 }],
    });
    expect(vault.files().filter((path) => path.endsWith(".checkpoint.json"))).toHaveLength(1);
  });

  it("takes an answer to the last, unanswered question as growth", async () => {
    const vault = await imported(starter(...STARTER, [DRYING[0], ""]));
    expect(await vault.import([starter(...STARTER, DRYING)], { api: mock.api })).toMatchObject({
      exchanges_processed: 1,
      refused: [],
    });
  });

  it("skips and names a changed conversation, and continues it from the change when forced", async () => {
    const vault = await imported(march());
    const changed = [starter(STARTER[0], DRYING), tyres()];
    const log = await vault.import(changed, { api: mock.api });
    expect(log).toMatchObject({ exchanges_processed: TYRES.length, refused: [{ id: "march" }] });
    expect((await vault.import(changed, { api: mock.api, forceResume: true })).exchanges_processed).toBe(1);
    expect(vault.read(SOURCE)).toMatch(/in the fridge[^]*Dried rye/);
    expect(vault.danglingCitations()).toEqual([]);
    expect(await vault.import(changed, { api: mock.api })).toMatchObject({ exchanges_processed: 0, refused: [] });
  });

  it("still knows which blocks are whose", async () => {
    const vault = await imported(march(), june());
    await vault.withdraw("june");
    expect(vault.read(PAGE)).not.toContain("Chlorinated");
    await vault.undo();
    expect(vault.pages()).toEqual([]);
  });

  it("finds the wiki where the user has moved it", async () => {
    const first = new TestVault();
    await first.import([march()]);
    first.move("InsightMesh", "Areas/Chats");
    const vault = device(first);
    expect((await vault.import([march(), tyres()])).pages_created).toEqual(["Areas/Chats/Gravel tyres.md"]);
    expect(vault.has("InsightMesh")).toBe(false);
  });
});

it("goes by the source note when the cursor is deleted, and by the cursor when the note is", async () => {
  for (const gone of [SOURCE, "InsightMesh/.logs/conversations__march.checkpoint.json"]) {
    const vault = new TestVault();
    await vault.import([march()]);
    vault.remove(gone);
    expect((await vault.import([starter(...STARTER, DRYING)])).exchanges_processed).toBe(1);
    expect(vault.cursor("march")).toMatchObject({
      checkpoint_number: 2,
      last_processed_exchange_index: 3,
      status: "complete",
    });
    expect(vault.danglingCitations()).toEqual([]);
  }
});

it("gives two transcripts with the same file name a folder and a cursor each", async () => {
  const vault = new TestVault();
  const files = [STARTER, TYRES].map((pairs) => exportFile(flat(pairs), "chat.json"));
  for (const file of files) expect((await vault.import(file)).pages_created).toHaveLength(1);
  for (const file of files) expect((await vault.import(file)).exchanges_processed).toBe(0);
  expect(vault.files("InsightMesh/.history/checkpoints")).toEqual(
    Array(2).fill(expect.stringMatching(/_flat-\w+\/cp-001\.json$/)),
  );
  expect(vault.json("InsightMesh/.logs/chat.checkpoint.json")).toMatchObject({
    conversation_id: null,
    last_processed_exchange_index: 2,
  });
});

it("loses nothing when two devices imported the same chat before they synced", async () => {
  const [vault, other] = [new TestVault(), new TestVault()];
  await vault.import([march()]);
  await other.import([starter(...STARTER, DRYING)], { api: mock.api });
  for (const path of other.notes()) vault.write(path.replace(".md", " (conflicted copy).md"), other.read(path));
  const before = vault.contents(vault.notes());
  expect((await vault.import([starter(...STARTER, DRYING)])).exchanges_processed).toBe(0);
  expect(vault.contents(vault.notes())).toEqual(before);
  await vault.withdraw("march");
  expect(vault.contents(vault.pages())).toEqual({});
});

it("calls an older export shorter, not changed, also on a device without cursors", async () => {
  const vault = new TestVault();
  await vault.import([march()]);
  const { refused } = await vault.synced().import([chat("march", "Rye starter", STARTER.slice(0, 2))]);
  expect(refused[0].error.message).toContain("import the newer export");
});

it("refuses a source note from a newer version", async () => {
  const vault = new TestVault();
  await vault.import([march()]);
  vault.edit(SOURCE, (text) => text.replace('{"version":1,', '{"version":2,'));
  await expect(vault.import([march()])).rejects.toThrow(/newer InsightMesh/);
});

describe("a vault from the Python program", () => {
  const OLD_PAGE = `---\ntitle: Rye starter\ncreated: 2026-05-01 10:00:00+00:00\nupdated: 2026-05-01 10:00:00+00:00\nsource: /exports/old.json\ntags:\n- insightmesh\n- baking\nprovenance:\n  latest_checkpoint: InsightMesh/.history/checkpoints/march/cp-001.json\n  conversations:\n  - march\n  latest_action: created\n  latest_confidence: high\n  total_edits: 1\n  exchange_count: 2\n---\n\nAn acetone smell means that a rye starter is hungry.\n`;

  /** Two exchanges of three are done. `name` is what was typed after --conversation. */
  function pythonVault(name: string | null, hash = "0".repeat(64)) {
    const vault = new TestVault();
    const conversation = {
      id: name,
      export_path: "/exports/old.json",
      provider: name && "anthropic",
      models_used: [],
      transcript_hash: hash,
    };
    const record = {
      schema_version: 1,
      checkpoint_id: "cp-001",
      checkpoint_number: 1,
      timestamp: "2026-05-01T10:00:00.000001Z",
      conversation,
      exchanges: [0, 1].map((index) => ({
        index,
        user_message_id: name && `march-u${index}`,
        assistant_message_id: name && `march-a${index}`,
      })),
      editor: {
        decisions: [
          {
            file: PAGE,
            action: "created",
            confidence: "high",
            rationale: "New.",
            exchange_indices: [0, 1],
            signals: {},
          },
        ],
      },
      results: { pages_created: [PAGE], pages_updated: [], pages_skipped: [] },
      links: { session_log: "gone.json", cursor: "gone.json" },
    };
    const progress = {
      last_processed_exchange_index: 1,
      checkpoint_number: 1,
      status: "interrupted",
      last_error: null,
    };
    const rest = {
      topics_covered_digest: [{ page_title: "Rye starter", gist: "Feeding." }],
      meaning_summary: null,
      updated_at: record.timestamp,
    };
    const cursor = {
      schema_version: 1,
      export_path: "/exports/old.json",
      conversation_id: name,
      transcript_hash: hash,
      ...progress,
      ...rest,
    };
    vault.write(PAGE, OLD_PAGE);
    vault.write(`InsightMesh/.history/checkpoints/${name ?? "_flat"}/cp-001.json`, JSON.stringify(record));
    vault.write(`InsightMesh/.logs/old${name ? `__${name}` : ""}.checkpoint.json`, JSON.stringify(cursor));
    return vault;
  }

  it.each(["march", "0"])("resumes where its cursor for %s stopped, and undo gives its page back", async (name) => {
    const vault = pythonVault(name);
    expect(await vault.import([march()])).toMatchObject({
      exchanges_processed: 1,
      pages_updated: [PAGE],
      pages_created: [],
    });
    expect(vault.read(PAGE)).toMatch(/An acetone smell[^]*two weeks in the fridge/);
    expect(vault.properties(PAGE).provenance).toMatchObject({
      total_edits: 2,
      exchange_count: 3,
      conversations: ["march"],
    });
    expect(vault.has("InsightMesh/.history/checkpoints/march/cp-002.json")).toBe(true);
    await vault.undo();
    expect(vault.read(PAGE).split("\n---\n")[1]).toBe(OLD_PAGE.split("\n---\n")[1]);
    expect(vault.properties(PAGE)).toEqual(pythonVault(name).properties(PAGE));
    expect((await vault.import([march()])).exchanges_processed).toBe(1);
  });

  it("keeps that cursor's digest through a failure, a checkpoint and an undo", async () => {
    const vault = pythonVault("march");
    const first = () => vault.cursor("march").topics_covered_digest[0];
    const inherited = first();
    mock.api.script({ agent: "plan", stopReason: "refusal" });
    expect((await vault.import([march()], { api: mock.api })).status).toBe("partial_failure");
    expect(first()).toEqual(inherited);
    await vault.import([march()], { retry: true });
    expect(first()).toEqual(inherited);
    await vault.undo();
    expect(vault.cursor("march").topics_covered_digest).toEqual([inherited]);
  });

  it("goes on to the end with a reprocessing that was done in parts", async () => {
    const vault = pythonVault("march");
    await vault.import([march()], { reprocess: true, maxExchanges: 1 });
    expect((await vault.import([march()])).exchanges_processed).toBe(2);
  });

  it("says why that program's text cannot be withdrawn", async () => {
    await expect(pythonVault("march").withdraw("march")).rejects.toThrow(/Python program.*by hand.*Rye starter\.md/);
  });

  it("refuses a conversation whose messages are not the recorded ones", async () => {
    const forked = march();
    forked.chat_messages[2].uuid = "edited";
    expect((await pythonVault("march").import([forked])).refused[0].error.message).toContain("exchange 2");
  });

  it("recognises a flat transcript by that program's hash", async () => {
    const message = (role: string, content: string) => ({ role, content, timestamp: null });
    const exchanges = STARTER.map(([user, assistant], index) => ({
      index,
      user_message: message("user", user),
      assistant_message: message("assistant", assistant),
    }));
    const hash = createHash("sha256")
      .update(JSON.stringify({ source_path: "/exports/old.json", exchanges, metadata: {} }))
      .digest("hex");
    expect(
      (await pythonVault(null, hash).import(exportFile(flat([...STARTER, DRYING]), "old.json"))).exchanges_processed,
    ).toBe(2);
  });
});
