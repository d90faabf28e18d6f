/** TeX that links, loads or styles, and marks that would end the formula early. */
const UNSAFE =
  /`|~~~|:\/\/|www\.|(?:^|[^\\])(?:\\\\)*\$|\\(?:href|url|require|style|class|cssId|(?:re)?newcommand|def|let)(?![a-z])/i;

/** The first half of each pair of characters that means something to Markdown or to a plugin. */
const MARKDOWN_PAIRS =
  /<(?=[^\s=])|\[(?=[[^])|\](?=[(:])|[!^](?=\[)|(?:^|\s)\^(?=\w)|%(?=%)|:(?=:)|#(?=[^\s\d])(?![\da-f]{3,6}\})/gi;

/** A formula's lines, harmless even where they are not taken for mathematics. TeX ignores the added spaces. */
export function inertTex(tex: string): string[] | null {
  if (UNSAFE.test(tex)) return null;
  const lines = tex.replace(MARKDOWN_PAIRS, "$& ").split("\n");
  const filled = lines.map((line) => line.trim().replace(/^([-+*]) +/, "$1")).filter(Boolean);
  return filled.length > 0 ? filled : null;
}

/** Whether what stands between two dollar signs is a formula, and not two amounts or two variables. */
export function isFormula(tex: string, before: string, after: string): boolean {
  const isProse = /^\d[\d,.]{0,20}\w?[,;.]? \(?\p{L}{2}| \p{L}{2,} /u.test(tex) && !/[\\{=^]/.test(tex);
  if (isProse || /^\s|\s$/.test(tex) || /\d/.test(before + after)) return false;
  return !/[\w{$]/.test(after) || (/^\\?\w+$/.test(tex) && after !== "$");
}

/** A formula within a line. Braces and a space keep it from being read as an amount. */
export function inlineMath(lines: string[], after: string): string {
  const tex = lines.join(" ").replace(/\\$/, "\\ {}");
  const body = isFormula(tex, "", "") ? tex : `{${tex}}`;
  return `$${body}$${isFormula(body, "", after) ? "" : " "}`;
}

export const displayMath = (lines: string[], prefix: string): string => ["$$", ...lines, "$$"].join(`\n${prefix}`);
