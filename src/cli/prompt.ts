import { createInterface } from "node:readline/promises";
import { cancelled } from "../errors";
import { printNotice } from "./output";

/** Asks on the terminal, a line for each question. Ctrl-D skips those that are left, and Ctrl-C cancels. */
export async function prompt(questions: string[], signal: AbortSignal): Promise<string[]> {
  const terminal = createInterface({ input: process.stdin, terminal: false, signal });
  const lines = terminal[Symbol.asyncIterator]();
  const replies: string[] = [];
  for (const question of questions) {
    printNotice(question);
    const line = await lines.next();
    if (line.done) break;
    replies.push(line.value);
  }
  terminal.close();
  if (signal.aborted) throw cancelled();
  return replies;
}
