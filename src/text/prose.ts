import { markdownParser } from "./markdown";

const LITERAL_NODES = /^(FencedCode|CodeBlock|InlineCode|MathBlock|Comment|CommentBlock|HTMLBlock)$/;
/** What the parser does not know: Obsidian's comments and formulas, code in HTML, and an escaped bracket. */
const LITERAL_RUNS = /%%[^]*?%%|\$[^\s$](?:[^$\n]{0,500}[^\s$])?\$(?!\d)|<code>.{0,4000}?<\/code>|\\\[/g;

const blank = (text: string): string => text.replace(/[^\n]/g, " ");

/** The text with spaces in place of all in which a link or a citation is not one, such as code. Offsets stay. */
export function proseOf(text: string): string {
  let prose = "";
  markdownParser.parse(text.replaceAll("\r", " ")).iterate({
    enter({ name, from, to }) {
      if (!LITERAL_NODES.test(name)) return true;
      prose += text.slice(prose.length, from) + blank(text.slice(from, to));
      return false;
    },
  });
  return (prose + text.slice(prose.length)).replace(LITERAL_RUNS, blank);
}
