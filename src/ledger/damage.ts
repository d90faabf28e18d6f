import { parse, type ValueNode } from "@humanwhocodes/momoa";
import * as z from "zod";
import { UserError } from "../errors";

/** The value in a JSON text that starts at `firstLine` of `file`. Damage is reported with the line that it is on. */
export function parseOrReport<T>(schema: z.ZodType<T>, text: string, file: string, firstLine = 1): T {
  const json = text.replace(/^\uFEFF/, "");
  try {
    return schema.parse(JSON.parse(json));
  } catch (error) {
    const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
    const problem = issue ? [issue.path.join("."), issue.message].filter(Boolean).join(": ") : "not valid JSON";
    const line = firstLine - 1 + lineOf(json.trimEnd(), issue?.path ?? []);
    throw new UserError(
      `${file}, line ${line}, is damaged (${problem}). It was left as it is. Mend that line, or move the file away.`,
      2,
    );
  }
}

/** The line of the first syntax error or, in valid JSON, of the value nearest to `path`. */
function lineOf(json: string, path: PropertyKey[]): number {
  try {
    return path.reduce(descend, parse(json).body).loc.start.line;
  } catch (error) {
    // The parser places a text that stops between two values at its start.
    const { data } = z.object({ line: z.number(), offset: z.number().positive() }).safeParse(error);
    return data?.line ?? (/^[{[]/.test(json) ? json.split("\n").length : 1);
  }
}

function descend(node: ValueNode, key: PropertyKey): ValueNode {
  if (node.type === "Array") return node.elements[Number(key)]?.value ?? node;
  if (node.type !== "Object") return node;
  return node.members.find(({ name }) => name.type === "String" && name.value === key)?.value ?? node;
}
