import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { Wiki } from "../../src/wiki/wiki";
import { decision, delta, JUNE } from "../ledger/support";
import { feed, type FedChat } from "./feed";
import { TestVault } from "./vault";

export const BREAD = "InsightMesh/Bread.md";
export const MARCH_NOTE = "InsightMesh/Sources/2026-03-14 First loaf.md";
export const HOSTILE = '<img src="https://example.com/x.png" onerror="window.ran = true"> <% tp.file.title %>';

export const feedVault = async (vault: TestVault, run: string, ...chats: FedChat[]) =>
  feed(await Wiki.open(vault.store), run, chats);

const twoTurns = [{ turnId: "t-1" }, { turnId: "t-2" }];

let made: Promise<TestVault> | undefined;

/** A page fed in March and in June, with a paragraph of the user's from between the two. */
export async function breadVault() {
  made ??= (async () => {
    const vault = new TestVault();
    await feedVault(vault, "run-1", {
      id: "march",
      title: "First loaf",
      exchanges: [
        { page: "Bread", question: "How hot should the oven be?", answer: "Bake at 220 degrees." },
        { page: "Bread", question: `What is ${HOSTILE}`, answer: "Cool it for an hour." },
        { page: "Flour", question: "Which flour?", answer: "Strong white flour rises best." },
      ],
      deltas: [
        { ...decision("d-1", "Use a Dutch oven"), sourceTurns: twoTurns },
        { ...delta("task_opened", { id: "t-1", summary: `Look up [[Tins]] ${HOSTILE}` }), sourceTurns: twoTurns },
        delta("goal_set", { id: "g-1", summary: "Mill my own flour", confidence: "high" }, 5),
      ],
    });
    vault.edit(BREAD, (text) => text.replace("\n\nCool it", "\n\nMy oven runs cold.\n\nCool it"));
    await feedVault(vault, "run-2", {
      id: "june",
      title: "Crust",
      time: JUNE,
      exchanges: [{ page: "Bread", question: "Why is my crust soft?", answer: "Steam makes the crust crisp." }],
      deltas: [decision("d-1", "Spray the loaf with water", JUNE)],
    });
    return vault;
  })();
  return (await made).copy();
}

/** A page with two checkpoints, as the Python program leaves it. */
export function pythonVault() {
  const vault = new TestVault();
  const history = "InsightMesh/.history";
  const git = (...args: string[]) =>
    execFileSync("git", ["-C", join(vault.folder, history), "-c", "user.name=A", "-c", "user.email=a@local", ...args]);
  const steps = [
    { id: "chat-1", folder: "chat-1", action: "created", body: "Steep green tea for two minutes.\n" },
    { id: null, folder: "_flat", action: "updated", body: "Steep green tea for two minutes.\n\nUse soft water.\n" },
  ];
  for (const [place, { id, folder, action, body }] of steps.entries()) {
    const record = `checkpoints/${folder}/cp-001.json`;
    const page = `---
title: "Tea: a guide"
created: 2026-01-05 10:00:00+00:00
updated: 2026-01-05 10:00:00+00:00
source: chats.json
tags:
- insightmesh
provenance:
  latest_checkpoint: ${history}/${record}
  conversations:
  - chat-1
  latest_action: ${action}
  latest_confidence: high
---

${body}`;
    const decisions = [
      {
        file: "Tea a guide",
        action,
        confidence: "high",
        rationale: `Step ${place}.`,
        exchange_indices: [0],
        signals: {},
      },
    ];
    const json = {
      ...{ schema_version: 1, checkpoint_id: "cp-001", checkpoint_number: 1 },
      timestamp: `2026-01-0${5 + place}T10:00:00.000001Z`,
      conversation: {
        id,
        export_path: "chats.json",
        provider: id && "anthropic",
        models_used: [],
        transcript_hash: "0",
      },
      exchanges: [{ index: 0, user_message_id: null, assistant_message_id: null }],
      editor: { decisions },
      results: { pages_created: [], pages_updated: [], pages_skipped: [] },
      links: { session_log: "", cursor: "" },
    };
    vault.write(`${history}/${record}`, JSON.stringify(json));
    for (const place of ["InsightMesh", `${history}/pages`]) vault.write(`${place}/Tea a guide.md`, page);
    git("init", "--quiet");
    git("add", ".");
    git("commit", "--message", `[InsightMesh checkpoint:cp-001 conversation:${folder}] 1 pages`);
  }
  return vault;
}
