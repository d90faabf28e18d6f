import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { checkedAnswer, MARK, spellMarks, withNotice } from "../../../src/agents/ask/cited-answer";

const passage = (anchor: string, text = "") => ({
  text,
  lead: "",
  citations: [{ path: "Chat.md", title: "Chat", anchor, conversationId: "chat", day: null }],
  pages: [],
});
const given = [passage("first", "See https://example.org/guide."), passage("second")] as never[];
const shown = (reply: string, growing = false) =>
  spellMarks(withNotice(checkedAnswer(reply, given, { growing })), (n) => `[${n}]`);
const OWN = " (model's own knowledge)";

describe("a model's answer", () => {
  it.each([
    ["numbers citations as they are used", "Cold.[^2] Wet. [^1][^2]", "Cold.[1] Wet.[2][1]"],
    ["drops a citation that was never given", "Cold.[^1][^9] Wet.[^7]", `Cold.[1] Wet.${OWN}`],
    ["takes several numbers in one marker", "Cold[^1, 2].", "Cold[1][2]."],
    ["marks what has no citation", "Steps:\n\n- Cold[^1]\n- Wet", `Steps:\n\n- Cold[1]\n- Wet${OWN}`],
    [
      "marks code that nothing introduces",
      "A.[^1]\n\nRun:\n\n```sh\nls\n```",
      `A.[1]\n\nRun:\n\n\`\`\`sh\nls\n\`\`\`\n\n${OWN}`,
    ],
    ["leaves code as it is", "Use `[^1]`:[^1]\n\n```sh\ntr [^2]\n```", "Use `[^1]`:[1]\n\n```sh\ntr [^2]\n```"],
    ["says so when it cites nothing", "Paris.[^own]", `The wiki does not hold the answer.\n\nParis.${OWN}`],
    ["may say so in its own words", "Dazu steht nichts im Wiki.[^gap]", "Dazu steht nichts im Wiki."],
  ])("%s", (_rule, reply, expected) => expect(shown(reply)).toBe(expected));

  it("keeps only addresses that a passage has", () => {
    const text = shown("See [this](https://made.up/x), https://made.up and https://example.org/guide.[^1]");
    expect(text).toContain("https://example.org/guide");
    expect(text).not.toContain("made.up");
  });

  it("does not judge a statement that is still coming in", () => {
    expect(shown("Cold.[^1] Wet[^", true)).toBe("Cold.[1] Wet");
  });

  it("never shows a number that leads nowhere", async () => {
    const piece = fc.constantFrom(
      "[^1]",
      "[^2]",
      "[^0]",
      "[^33]",
      "〚5〛",
      "〚",
      "7〛",
      "Word",
      "\n",
      "\n\n",
      "`",
      "```",
      "- ",
      "| ",
    );
    await fc.assert(
      fc.property(fc.array(piece), fc.boolean(), (pieces, growing) => {
        const { markdown, citations } = checkedAnswer(pieces.join(""), given, { growing });
        for (const [, label] of markdown.matchAll(MARK))
          expect(label === "own" || citations[Number(label) - 1]).toBeTruthy();
      }),
    );
  });
});
