import { markdownParser } from "../../text/markdown";
import type { Passage } from "../engine";

const LABEL = /`?\{\{snippet-(\d+)\}\}`?/g;

/** Labels the code blocks and tables of a request, so that a model names them and code copies them exactly. */
export class Snippets {
  private readonly found: { markdown: string; passage: Passage }[] = [];

  /** The passage with a label before each snippet. */
  label(passage: Passage): Passage {
    return {
      ...passage,
      user: this.labelText(passage.user, passage),
      assistant: this.labelText(passage.assistant, passage),
    };
  }

  /** Puts each snippet where its label is, and says which passages they come from. Unknown labels are dropped. */
  expand(markdown: string): { markdown: string; passages: Passage[] } {
    const passages: Passage[] = [];
    const pieces = markdown.split(LABEL).map((piece, position) => {
      if (position % 2 === 0) return piece.trim();
      const snippet = this.found[Number(piece) - 1];
      if (snippet) passages.push(snippet.passage);
      return snippet?.markdown;
    });
    return { markdown: pieces.filter(Boolean).join("\n\n"), passages };
  }

  private labelText(original: string, passage: Passage): string {
    const text = original.replaceAll("\r\n", "\n");
    if (!/```|~~~|\|/.test(text)) return text;
    let labelled = "";
    let copied = 0;
    markdownParser.parse(text).iterate({
      enter: ({ name, from, to, node }) => {
        if (name !== "FencedCode" && name !== "Table") return name !== "Paragraph";
        // Inside a list or a quote, each line carries its container's indent.
        const indent = new RegExp(`\n[ \t>]{0,${from - (text.lastIndexOf("\n", from) + 1)}}`, "g");
        const [opening, closing] = node.getChildren("CodeMark");
        const missingFence = opening && !closing ? `\n${text.slice(opening.from, opening.to)}` : "";
        this.found.push({ markdown: text.slice(from, to).replace(indent, "\n") + missingFence, passage });
        labelled += `${text.slice(copied, from)}{{snippet-${this.found.length}}}\n`;
        copied = from;
        return false;
      },
    });
    return labelled + text.slice(copied);
  }
}
