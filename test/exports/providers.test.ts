import { describe, expect, it } from "vitest";
import { conversationSchema } from "../../src/exports/conversation";
import { chatgpt, claude, jsonFile, readAll, readOne } from "./builders";

const answerOf = async (entry: unknown) => (await readOne(entry)).exchanges[0].assistant;
const text = (part: unknown, fields = {}) => ({ content: { content_type: "text", parts: [part] }, ...fields });

describe("ChatGPT", () => {
  it("keeps where a conversation came from", async () => {
    const messages = [text("Why?", { create_time: 1700000001 }), text("So.", { metadata: { model_slug: "gpt-5" } })];
    const conversation = await readOne(chatgpt("a", messages, { update_time: 1700000002000, gizmo_id: "g-p-1" }));
    expect(conversationSchema.parse(conversation)).toEqual({
      id: "a",
      title: "Chat a",
      provider: "openai",
      url: "https://chatgpt.com/c/a",
      created: "2023-11-14T22:13:22.000Z",
      updated: "2023-11-14T22:13:22.000Z",
      models: ["gpt-5"],
      project: "g-p-1",
      exchanges: [
        {
          user: "Why?",
          assistant: "So.",
          time: "2023-11-14T22:13:21.000Z",
          userMessageIds: ["n0"],
          assistantMessageIds: ["n1"],
        },
      ],
    });
  });

  it("shows a generated image and an uploaded file as placeholders", async () => {
    const upload = text("", { metadata: { attachments: [{ name: "plan.pdf" }] } });
    const image = text({ content_type: "image_asset_pointer" }, { author: { role: "tool" } });
    const { exchanges } = await readOne(chatgpt("a", [upload, image]));
    expect(exchanges).toMatchObject([{ user: "[File: plan.pdf]", assistant: "[Image]" }]);
  });

  it("fences a code canvas, whatever fences it holds", async () => {
    const call = JSON.stringify({ name: "Tool", type: "code/python", content: "# ```" });
    const answer = await answerOf(chatgpt("a", ["Code?", text(call, { recipient: "canmore.create_textdoc" })]));
    expect(answer).toBe("**Canvas: Tool**\n\n````python\n# ```\n````");
  });

  it.each(["\ue200cite\ue202turn0search0\ue201", " \ue203\ue204", "【1†source】"])(
    "takes an answer of nothing but the marker %j for a blank one",
    async (marker) => {
      const { exchanges } = await readOne(chatgpt("a", ["Why?", marker, "Well?", `So.${marker}`]));
      expect(exchanges.map(({ user, assistant }) => [user, assistant.trim()])).toEqual([["Why?\n\nWell?", "So."]]);
    },
  );

  it("links web citations only, and keeps their titles as text", async () => {
    const marker = "\ue200cite\ue202turn0search0\ue201";
    const items = [{ title: "A [b]", url: "https://example.org/a_(b)" }, { url: "javascript:alert(1)" }];
    const metadata = { content_references: [{ matched_text: marker, items }] };
    const answer = text(`So.${marker} \ue200url\ue202Home\ue202https://example.org\ue201`, { metadata });
    expect(await answerOf(chatgpt("a", ["Why?", answer]))).toBe(
      "So. ([A \\[b\\]](<https://example.org/a_(b)>)) [Home](https://example.org)",
    );
  });

  it("removes a marker of any length that is never closed", async () => {
    expect(await answerOf(chatgpt("a", ["Why?", `So.\ue200${"\ue202".repeat(2e7)}`]))).toBe("So.");
  });

  it("finds a bracket citation after emoji when another has no source", async () => {
    const metadata = { citations: [{ start_ix: 7, metadata: { url: "https://example.org" } }] };
    const answer = await answerOf(chatgpt("a", ["Why?", text("🙂【1†a】🙂【2†b】", { metadata })]));
    expect(answer).toBe("🙂🙂 ([example.org](https://example.org))");
  });

  it.each(["constructor", "__proto__", "gone"])("takes a link to the missing node %s for no link", async (name) => {
    const entry = chatgpt("a", ["Why?", "So."], { current_node: name });
    entry.mapping.n0.parent = name;
    for (const document of [entry, [entry]])
      expect((await readOne(document)).exchanges).toMatchObject([{ user: "Why?", assistant: "So." }]);
  });

  it("reads a message with very many parts and attachments", async () => {
    const attachments = Array(100_000).fill({ name: "a.png", mime_type: "image/png" });
    const message = { content: { parts: attachments.map(() => "x") }, metadata: { attachments } };
    const { exchanges } = await readOne(chatgpt("a", [message]));
    expect(exchanges[0].user.match(/\[File: a\.png\]/g)).toHaveLength(attachments.length);
  });

  it("reads a conversation of very many tiny messages, and the one after it", async () => {
    const { conversations } = await readAll(jsonFile([chatgpt("a", Array(40_000).fill("x")), chatgpt("b")]));
    expect(conversations.map(({ exchanges }) => exchanges.length)).toEqual([20_000, 1]);
  });

  it("stops at a ring of parent links", async () => {
    const chat = chatgpt("a", ["Why?", "So."], { current_node: "gone" });
    chat.mapping.n0.parent = "n1";
    expect(await answerOf(chat)).toBe("So.");
  });
});

describe("Claude.ai", () => {
  const retried = [
    "Why?",
    { text: "First.", parent_message_uuid: "m0" },
    { text: "Second.", sender: "assistant", parent_message_uuid: "m0" },
  ];

  it("follows the saved leaf, or else the last retry", async () => {
    expect(await answerOf(claude("a", retried, { current_leaf_message_uuid: "m1" }))).toBe("First.");
    expect(await answerOf(claude("a", retried))).toBe("Second.");
  });

  it("keeps a tag of any length that is never closed as text", async () => {
    const answer = `<antArtifact title="A"${" so".repeat(7e6)}`;
    expect((await answerOf(claude("a", ["Why?", answer]))).length).toBe(answer.length);
  });

  it.each(["<antThinking>Hm.</antThinking>", " \n<antThinking>Hm."])(
    "takes an answer of nothing but %j for a blank one",
    async (aside) => {
      const { exchanges } = await readOne(claude("a", ["Why?", aside, "Well?", `So.${aside}`]));
      expect(exchanges.map(({ user, assistant }) => [user, assistant.trim()])).toEqual([["Why?\n\nWell?", "So."]]);
    },
  );

  it("keeps the messages from before parent links began", async () => {
    const { exchanges } = await readOne(claude("a", ["Why?", "So.", { text: "And?", parent_message_uuid: "m1" }]));
    expect(exchanges.map(({ user }) => user)).toEqual(["Why?", "And?"]);
  });

  it("names an untitled chat after its first question", async () => {
    expect((await readOne(claude("a", [" Why\nnot?"], { name: "" }))).title).toBe("Why not?");
  });
});

describe("a flat transcript", () => {
  const first = { role: "user", content: " Why?\n", timestamp: "yesterday" };

  it("keeps its text and timestamp as they stand", async () => {
    expect((await readOne([first])).exchanges).toMatchObject([{ user: " Why?\n", time: "yesterday" }]);
  });

  it("has the id that vaults have stored for it", async () => {
    const file = jsonFile([{ role: "user", content: "a" }], "a\\b.json");
    expect((await readAll(file)).ids).toEqual(["_flat-00fvqul"]);
  });

  it("keeps its id as it grows, and has another under another name", async () => {
    const grown = [first, { role: "assistant", content: "So." }];
    const { ids } = await readAll(jsonFile([first], "a.json"), jsonFile(grown, "a.json"), jsonFile([first], "b.json"));
    expect(ids).toEqual([expect.stringMatching(/^_flat-\w{7}$/), expect.stringMatching(/^_flat-/)]);
  });
});

it("reads a role in any case, and warns of one that it does not know", async () => {
  const messages = [text("Why?", { author: { role: "User " } }), text("So.", { author: { role: "narrator" } })];
  const { conversations, warnings } = await readAll(jsonFile([chatgpt("a", messages)]));
  expect(conversations).toMatchObject([{ exchanges: [{ user: "Why?", assistant: "" }] }]);
  expect(warnings).toEqual([expect.stringContaining("role: narrator")]);
});

it("counts content of unknown types, and names a broken conversation", async () => {
  const hologram = { content: { content_type: "hologram" } };
  const entries = [chatgpt("a", ["Why?", hologram, hologram]), claude("b", [], { chat_messages: 7 })];
  const { ids, warnings } = await readAll(jsonFile(entries));
  expect(ids).toEqual(["a"]);
  expect(warnings).toEqual([
    'Skipped conversation 2 ("Chat b") in conversations.json: chat_messages is missing or malformed.',
    'Left out 2 pieces of content of the unknown type "hologram".',
  ]);
});
