import { decodeHTMLStrict } from "entities/decode";

/** Languages that are only highlighted. Obsidian or a plugin may run any other: query, base, mermaid, tasks, … */
const HIGHLIGHTED = new Set(
  `text txt plaintext plain console output log diff patch markdown md latex tex regex http csv
  bash sh shell zsh fish powershell ps1 pwsh bat batch cmd awk vim makefile make cmake dockerfile docker nginx apache
  json jsonc json5 yaml yml toml ini conf env dotenv properties xml html svg css scss sass less hcl terraform nix
  javascript js jsx mjs typescript ts tsx vue svelte graphql protobuf proto sql mysql postgresql plsql tsql sqlite
  python py r julia matlab ruby rb php perl lua java kotlin kt scala groovy gradle clojure lisp scheme elisp
  c h cpp c++ csharp cs c# fsharp f# vb vba vbnet go golang rust rs swift objc objectivec dart zig nim
  haskell hs ocaml elixir erlang elm fortran pascal asm nasm solidity glsl verilog vhdl gdscript applescript
  excel dax jinja django ejs erb handlebars liquid twig razor gitignore prisma`.split(/\s+/),
);

/** Dataview runs any `code` element that starts like this, in a block too. It never looks at `samp`. */
const QUERY = /^\s*(?:\$=|=\s*\S)/;

/** The pattern of what `htmlCode` writes. Its second group is the encoded code. */
export const HTML_CODE_PATTERN = String.raw`<(code|samp)>([^<\n]*)<\/\1>`;

export const entityFor = (character: string): string => (character === "<" ? "&lt;" : `&#${character.charCodeAt(0)};`);

/** Code on one line of HTML. It shows and copies as it was, while the file holds no mark that anything acts on. */
export function htmlCode(code: string): string {
  const tag = QUERY.test(code) ? "samp" : "code";
  const encoded = code.replace(/[&<\\`*_~[\]$#^|:@\n]|%(?=%)|=(?==)|w(?=ww\.)/g, entityFor);
  return `<${tag}>${encoded}</${tag}>`;
}

/** Whether a fence or backticks are too weak: Templater reads the raw file, and tools pair up `pre` tags in it. */
export const blockNeedsHtml = (code: string): boolean => code.includes("<%") || QUERY.test(code);

export const spanNeedsHtml = (code: string): boolean => blockNeedsHtml(code) || /<\/?pre>|\w:: |\\\\\|/.test(code);

/** The code in a piece of HTML that `htmlCode` wrote. Null for any other HTML. */
export function codeInHtml(html: string): string | null {
  const code = decodeHTMLStrict(html.slice("<code>".length, -"</code>".length));
  return htmlCode(code) === html ? code : null;
}

/** A run of the mark's character that is as long as the mark, and longer than any run in the code. */
export function markAround(code: string, mark: string): string {
  const runs = code.match(mark.startsWith("~") ? /~+/g : /`+/g) ?? [];
  return mark.charAt(0).repeat(runs.reduce((size, run) => Math.max(size, run.length + 1), mark.length));
}

/** What follows an opening fence. Another language keeps its name, in second place, where nothing reads it. */
export function inertInfo(info: string): string {
  const words = info.replace(/[<%|]/g, "").trim();
  const [language = ""] = words.split(" ", 1);
  return !language || HIGHLIGHTED.has(language.toLowerCase()) ? words : `text ${words}`;
}

/** Models put fences inside a `markdown` fence of the same length. This lengthens the outer one, as they meant it. */
export function lengthenOuterFences(markdown: string): string {
  const lines = markdown.split("\n");
  let outer: { at: number; mark: string; info: string; depth: number; nests: boolean } | undefined;
  for (const [at, line] of lines.entries()) {
    const [, mark, rest = ""] = /^ {0,3}(`{3,}(?=[^`]|$)(?!.*`)|~{3,})(.*)/.exec(line) ?? [];
    const info = rest.trim();
    if (!mark) continue;
    if (!outer) outer = { at, mark, info, depth: 1, nests: false };
    else if (!mark.startsWith(outer.mark)) continue;
    else if (info && /^(markdown|md)$/i.test(outer.info)) outer = { ...outer, depth: outer.depth + 1, nests: true };
    else if (!info && --outer.depth === 0) {
      if (outer.nests) {
        const longer = markAround(lines.slice(outer.at, at + 1).join("\n"), mark);
        for (const end of [outer.at, at]) lines[end] = (lines[end] ?? "").replace(/`+|~+/, longer);
      }
      outer = undefined;
    }
  }
  return lines.join("\n");
}
