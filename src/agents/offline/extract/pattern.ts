/** Alternatives from a comma-separated list, which may run over several lines. */
export const anyOf = (list: string): string => `(?:${list.trim().replace(/,\s+/g, "|")})`;

/** A case-blind expression from a template. A line break and the indent after it are left out. */
export function pattern(template: TemplateStringsArray, ...parts: string[]): RegExp {
  return new RegExp(String.raw(template, ...parts).replace(/\n\s*/g, ""), "i");
}
