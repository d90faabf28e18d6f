import { breathe } from "../../breathe";
import { inertLine, inertMarkdown, plainText, urlsIn } from "../../text/inert";
import { blockSpans, isHeading } from "../../text/markdown";
import { maskSecrets } from "../../text/secrets";
import { BETWEEN_LISTS, hashOf, RELATED } from "../../wiki/page/blocks";
import type { DisputeKind } from "../../wiki/page/edit";
import type { DraftRequest, Operation, Passage } from "../engine";

/** An operation on one block, checked and inert. */
export interface Proposal {
  op: Operation["op"];
  text: string;
  anchors: string[];
  section: string;
  /** The hash of the block that it confirms, revises or disputes, or that an added block follows. */
  target?: string;
  kind?: DisputeKind;
  /** The user asked for this very block, so it goes in even if they once deleted the same words. */
  isAskedFor?: boolean;
}

/** What the operations were made from. */
interface Material extends Pick<DraftRequest, "blocks"> {
  passages: Pick<Passage, "anchor" | "user" | "assistant">[];
}

type Statement = Pick<Proposal, "text" | "section">;

function sectionTitle(title: string): string {
  const line = inertLine(maskSecrets(plainText(title.replace(/^\s*#+\s/, "")))).trim();
  return line.toLowerCase() === RELATED.toLowerCase() ? `${RELATED} topics` : line;
}

/** Markdown as blocks. A heading in it starts a section. */
function statementsIn(markdown: string, firstSection: string): Statement[] {
  let section = firstSection;
  return blockSpans(markdown).flatMap((span) => {
    const text = markdown.slice(span.start, span.end).trimStart();
    if (isHeading(span)) section = sectionTitle(text.split("\n")[0] ?? "");
    if (isHeading(span) || span.type === "HorizontalRule") return [];
    if (span.type === "CodeBlock")
      return { section, text: inertMarkdown(`~~~~~~\n${text.replace(/^ {4}/gm, "")}\n~~~~~~`) };
    return { section, text: span.type.endsWith("List") ? text.replace(BETWEEN_LISTS, "\n") : text };
  });
}

/**
 * The first half of the Editor: what an engine proposed, less whatever its material does not bear out.
 * Citations and URLs that it was never given are dropped, and so is a statement that is left without a citation.
 */
export async function proposalsOf(operations: Operation[], { passages, blocks }: Material): Promise<Proposal[]> {
  const given = new Set(passages.map(({ anchor }) => anchor));
  const material = [
    ...passages.flatMap(({ user, assistant }) => [user, assistant]),
    ...blocks.map(({ markdown }) => markdown),
  ];
  let urls: Set<string> | undefined;
  const allowUrl = (url: string): boolean =>
    (urls ??= new Set(material.filter((text) => /http|www/i.test(text)).flatMap(urlsIn))).has(url);
  const targets = new Map<string, (Statement & { hash: string })[]>(
    blocks.map(({ id, markdown, section }) => [id, [{ hash: id, text: markdown, section }]]),
  );

  const proposals: Proposal[] = [];
  for (const operation of operations) {
    const anchors = [...new Set(operation.anchors)].filter((anchor) => given.has(anchor));
    if (anchors.length === 0) continue;
    const named = operation.op === "add" ? [] : (targets.get(operation.target) ?? []);
    if (operation.op === "confirm") {
      proposals.push(
        ...named.map(({ hash, ...statement }) => ({ op: operation.op, ...statement, anchors, target: hash })),
      );
      continue;
    }
    const section = operation.op === "add" ? sectionTitle(operation.section) : (named[0]?.section ?? "");
    const markdown = inertMarkdown(maskSecrets(operation.markdown), { allowUrl });
    const statements = statementsIn(markdown, section).map((statement) => ({
      ...statement,
      hash: hashOf(statement.text),
    }));
    if (operation.op === "add") targets.set(operation.id, statements);
    for (const [position, { text, section: own }] of statements.entries()) {
      const proposal = { text, anchors, section: own };
      if (operation.op === "add" || !named[0]) proposals.push({ op: "add", ...proposal });
      else if (position > 0) proposals.push({ op: "add", ...proposal, target: statements[position - 1]?.hash });
      else
        proposals.push({
          op: operation.op,
          ...proposal,
          target: named[0].hash,
          kind: "kind" in operation ? operation.kind : "changed",
        });
    }
    await breathe();
  }
  return proposals;
}
