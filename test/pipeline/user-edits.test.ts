import * as fc from "fast-check";
import { basename, dirname } from "node:path";
import { describe, expect, it } from "vitest";
import { chat, june, march, STARTER, tyres, type Pair } from "../support/chats";
import { TestVault } from "../support/vault";
import { scriptDraft, useMockApi } from "../support/with-api";

const mock = useMockApi();
const PAGE = "InsightMesh/Rye starter.md";

async function started() {
  const vault = new TestVault();
  await vault.import([march()]);
  return vault;
}

it("keeps a reworded paragraph and leaves a deleted one deleted when another chat repeats it", async () => {
  const vault = await started();
  vault.editBody(PAGE, (text) =>
    text.replace("needs more flour", "wants flour").replace(/^Feed the rye starter.*\n/m, ""),
  );
  const edited = vault.read(PAGE);
  await vault.import([june()]);
  const body = vault.body(PAGE);
  expect(body).toContain("wants flour");
  expect(body).not.toContain("twice a day");
  expect(body).toContain("Chlorinated water");
  expect(vault.git("show", "HEAD~1:pages/Rye starter.md")).toBe(edited);
});

it("keeps the user's properties and comments through an update and an undo", async () => {
  const vault = await started();
  vault.edit(PAGE, (text) => text.replace("\nengine:", "\n# looked at in May\nstatus:   'checked'\nengine:"));
  const edited = vault.read(PAGE);
  await vault.import([june()]);
  expect(vault.read(PAGE)).toContain("\n# looked at in May\nstatus:   'checked'\n");
  await vault.undo();
  expect(vault.read(PAGE)).toBe(edited);
  await vault.undo();
  expect(vault.read(PAGE)).toContain("\n# looked at in May\nstatus:   'checked'\n");
});

it("follows a page that was renamed and moved", async () => {
  const vault = await started();
  vault.move(PAGE, "Baking/Levain.md");
  await vault.import([june()]);
  expect(vault.pages()).toEqual(["Baking/Levain.md"]);
  expect(vault.read("InsightMesh/Index.md")).toContain("[[Levain|Levain]]");
});

it.each(["InsightMesh/rye STARTER.md", "Notes/Rye starter.md"])(
  "neither overwrites nor shadows the user's %s",
  async (path) => {
    const vault = new TestVault();
    vault.write(path, "Mine.");
    await vault.import([march()]);
    expect(vault.read(path)).toBe("Mine.");
    expect(vault.pages().map((page) => basename(page).toLowerCase())).toEqual([
      expect.stringMatching(/^rye starter \(.+\)\.md$/),
    ]);
  },
);

it("links to a note of the user's by its title, and sends none of their words", async () => {
  const vault = new TestVault();
  vault.write("Kitchen/Loose lid.md", "Private thoughts.");
  await vault.import([march()], { api: mock.api });
  expect(vault.read(PAGE)).toContain("[[Loose lid|loose lid]]");
  vault.edit(PAGE, (text) => text.replace("\n[^", "\nA private remark.\n\n[^"));
  await vault.import([june()], { api: mock.api });
  expect(JSON.stringify(mock.api.calls.map(({ body }) => body))).not.toMatch(/private (thoughts|remark)/i);
});

it.each([
  ["broken YAML", (text: string) => text.replace("\nengine:", "\nstatus: [unclosed\nengine:")],
  ["an unclosed fence", (text: string) => `${text}\n\`\`\`js\nlet draft`],
])("leaves a page with %s alone, and puts its material beside it", async (_, damage) => {
  const vault = await started();
  vault.edit(PAGE, damage);
  const damaged = vault.read(PAGE);
  const { warnings, pages_created } = await vault.import([june()]);
  expect(vault.read(PAGE)).toBe(damaged);
  expect(warnings.join()).toContain(PAGE);
  expect(vault.read(pages_created[0])).toMatch(/twice a day[^]*Chlorinated water[^]*\[\[Rye starter\|/);
});

it("does not bring back a deleted page, even on reprocessing", async () => {
  const vault = await started();
  vault.remove(PAGE);
  await vault.import([march()]);
  await vault.import([march()], { reprocess: true });
  expect(vault.pages()).toEqual([]);
});

it("keeps what the user wrote in the index and in a source note", async () => {
  const vault = await started();
  const source = "InsightMesh/Sources/2026-03-14 Rye starter.md";
  vault.edit("InsightMesh/Index.md", (text) => text.replace(/^- .*/m, "$&\n- My own entry"));
  vault.edit(source, (text) => `${text.replace("more flour.", "more flour.\n\nMy margin note.")}\nMy last word.\n`);
  await vault.import([
    chat("march", "Rye starter", [
      ...STARTER,
      ["I decided to dry the rye starter.", "Dried rye starter flakes last for years in a jar."],
    ]),
    tyres(),
  ]);
  expect(vault.read("InsightMesh/Index.md")).toMatch(/Gravel tyres[^]*My own entry/);
  expect(vault.read(source)).toMatch(/My margin note[^]*Dried rye starter[^]*My last word/);
  await vault.undo();
  await vault.undo();
  expect(vault.read(source)).toContain("My margin note");
  expect(vault.read("InsightMesh/Index.md")).toContain("My own entry");
});

it("answers a block of the user's with a callout, and does not rewrite it", async () => {
  const vault = await started();
  vault.editBody(PAGE, (text) => text.replace("needs more flour", "wants flour"));
  scriptDraft(mock.api, { op: "revise", block: "b1", markdown: "Acetone means that the starter is too warm." });
  await vault.import([june()], { api: mock.api });
  expect(vault.read(PAGE)).toMatch(/wants flour\.\[\^\w+\]\n\n> \[!info\] Changed since the text above\n[^]*too warm/);
});

describe("in any order of imports, undos and edits", () => {
  const SUBJECTS = ["Rye starter", "Gravel tyres", "Tomato seedlings"];
  const word = (number: number) => `zu${[...String(number)].map((digit) => "bcdfghjklm"[Number(digit)]).join("a")}o`;

  function conversation(number: number) {
    const subject = SUBJECTS[number % SUBJECTS.length];
    const pairs = [0, 1].map((part): Pair => {
      const own = word(number * 10 + part);
      const extra = [`- ${subject} needs ${own}one\n- ${subject} needs ${own}two`, `\`\`\`\nrun ${own}\n\`\`\``][part];
      return [`What about ${subject} and ${own}?`, `${subject} does well with ${own} in every season.\n\n${extra}`];
    });
    // One statement that all the chats on a subject share, and one whose figure differs.
    pairs.push([`And ${subject} in general?`, `${subject} should be checked every week without fail.`]);
    pairs.push([`How much does ${subject} cost?`, `The yearly cost of ${subject} is ${10 + number} euros in total.`]);
    return chat(`c${number}`, subject, pairs, `2026-03-${String(28 - number).padStart(2, "0")}`);
  }

  /** A user who remembers what they wrote and what they deleted. */
  class User {
    readonly wrote = new Set<string>();
    readonly deleted = new Set<string>();
    private root = "InsightMesh";
    private count = 0;

    constructor(private readonly vault: TestVault) {}

    act(action: string, pick: number) {
      const pages = this.vault.pages();
      const path = pages[pick % pages.length];
      const mine = `Mine${++this.count}é`;
      if (action === "move folder" && this.vault.has(this.root))
        return this.vault.move(this.root, (this.root = `Area${this.count}/Wiki`));
      if (!path) return;
      if (action === "rename") return this.vault.move(path, `${dirname(path)}/${mine}.md`);
      if (action === "move") return this.vault.move(path, `Folder${this.count}/${basename(path)}`);
      if (action === "delete page") return (this.forget(this.vault.read(path)), this.vault.remove(path));
      if (action === "crlf") return this.vault.edit(path, (text) => text.replace(/\r?\n/g, "\r\n"));
      this.vault.edit(path, (text) => {
        const eol = text.includes("\r\n") ? "\r\n" : "\n";
        if (action === "property")
          return text.replace(/^insightmesh_id:/m, `${this.remember(`key${this.count}:  ${mine} # why`)}${eol}$&`);
        const [, head, body] = /^([^]*?\n---\r?\n)([^]*)$/.exec(text)!;
        const parts = body.split(eol + eol);
        const prose = parts.flatMap((part, index) => (/^\s*[A-Z].*\[\^\w+\]\s*$/.test(part) ? index : []));
        const index = prose[pick % prose.length];
        if (action === "insert") parts.splice(pick % (parts.length + 1), 0, this.remember(`${mine} paragraph.`));
        else if (index === undefined) return text;
        else if (action === "reword")
          parts[index] = this.remember(
            parts[index]
              .trim()
              .replace(" ", ` ${mine} `)
              .replace(/\[\[.*?\|(.*?)\]\]/g, "$1"),
          );
        else if (action === "delete") this.forget(parts.splice(index, 1)[0]);
        else parts.splice(prose[0], 0, ...parts.splice(index, 1));
        return head + parts.join(eol + eol);
      });
    }

    private remember(text: string) {
      for (const earlier of this.wrote) if (text.includes(earlier.match(/Mine\d+é/)![0])) this.wrote.delete(earlier);
      this.wrote.add(text);
      return text;
    }

    private forget(text: string) {
      for (const own of this.wrote) if (text.includes(own)) this.wrote.delete(own);
      for (const [, sentence] of text.matchAll(/^(?!gist:).*(does well with zu\w+ in every season)/gm))
        this.deleted.add(sentence);
    }
  }

  const edit = fc.record({
    action: fc.constantFrom(
      "reword",
      "insert",
      "delete",
      "reorder",
      "rename",
      "move",
      "move folder",
      "property",
      "crlf",
      "delete page",
    ),
    pick: fc.nat(50),
  });
  const step = fc.record({
    run: fc.constantFrom("import", "import", "import two", "reprocess", "undo", "withdraw"),
    during: fc.array(edit, { maxLength: 2 }),
    after: fc.array(edit, { maxLength: 4 }),
  });

  it("keeps every byte that the user wrote, leaves deleted text deleted, and lets no citation dangle", async () => {
    await fc.assert(
      fc.property(fc.array(step, { minLength: 3, maxLength: 7 }), async (steps) => {
        const { api } = mock;
        const vault = new TestVault();
        const user = new User(vault);
        let next = 2;
        await vault.import([conversation(0), conversation(1)], { api });
        for (const { run, during, after } of steps) {
          api.clearScripts();
          api.script({ agent: "draft", before: () => during.forEach(({ action, pick }) => user.act(action, pick)) });
          if (run === "undo") await vault.undo().catch((error) => expect(error.message).toContain("no import to undo"));
          else if (run === "withdraw")
            await vault.withdraw("c1").catch((error) => expect(error.message).toContain("No conversation"));
          else {
            const chats = run === "reprocess" ? [0] : run === "import" ? [next++] : [next++, next++];
            // What was undone is forgotten, so importing it again rightly brings it back.
            if (
              run === "reprocess" &&
              !vault
                .notes()
                .some(
                  (path) => vault.read(path).includes('"conversationId":"c0"') && vault.read(path).includes('"pageId"'),
                )
            )
              continue;
            expect((await vault.import(chats.map(conversation), { api, reprocess: run === "reprocess" })).status).toBe(
              "completed",
            );
          }
          const text = Object.values(vault.contents(vault.pages())).join("\n");
          for (const own of user.wrote) expect(text).toContain(own);
          for (const gone of user.deleted)
            for (const path of vault.pages()) expect(vault.body(path)).not.toContain(gone);
          expect(vault.danglingCitations()).toEqual([]);
          for (const path of vault.pages()) expect(vault.properties(path)).toHaveProperty("insightmesh_id");
          for (const { action, pick } of after) user.act(action, pick);
        }
      }),
      { numRuns: Number(process.env.RUNS ?? 25), endOnFailure: true },
    );
  });
});
