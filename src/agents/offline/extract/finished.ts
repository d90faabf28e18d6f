import { terms } from "../../../text/words";
import type { Clause } from "./clauses";
import type { Notebook } from "./notebook";
import { anyOf, pattern } from "./pattern";
import { likest } from "./reference";
import { summaryOf } from "./summary";

const IRREGULAR = new Map(
  Object.entries({
    sent: "send",
    wrote: "write",
    written: "write",
    paid: "pay",
    bought: "buy",
    rang: "ring",
    told: "tell",
    spoke: "speak",
    built: "build",
    ran: "run",
    found: "find",
    got: "get",
  }),
);
const PAST = `(?:\\w+[^e\\W]ed|done|${[...IRREGULAR.keys()].join("|")})`;
const DONE = anyOf(
  "done, finished, sorted, sent, paid, booked, signed, submitted, written, fixed, updated, implemented",
);
const FINISHED = pattern`^(?:(?:i|we) (?:have )?)?${PAST} |(?: is| are| been| all|'s) ${PAST}\b|^(?:\S+ ){1,3}${DONE}(?:$| and |,)`;
const UNFINISHED = pattern`\b${anyOf("not, never, yet, will, need(?:s|ed)?, to be, got to, tried, started, wanted, planned, failed, almost, nearly, half, stuck, delayed, expired, closed, worried, confused, denied")}\b`;

/** Closes the task that a clause reports as done, if there is one. */
export function closeTask(notebook: Notebook, { text }: Clause): boolean {
  if (!FINISHED.test(text) || UNFINISHED.test(text)) return false;
  const present = text.toLowerCase().replace(/\w+/g, (word) => IRREGULAR.get(word) ?? word);
  const stems = terms(present);
  const tasks = notebook.open("task");
  // One shared word will do when it is the task's verb, or when little else is said.
  const task =
    likest(tasks, stems, 2) ??
    likest(
      tasks.filter((entry) => stems.length <= 3 || entry.terms[0] === stems[0]),
      stems,
    );
  if (task) notebook.close(task, summaryOf(text));
  return task !== undefined;
}
