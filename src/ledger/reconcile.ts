import type { Delta } from "./delta";
import type { LogEvent } from "./event";
import { compareText, isOpen, itemIdOf, type Item, type ItemKind, type State } from "./item";
import { semanticId } from "./semantic-id";

export interface Ledger extends State {
  /** Every delta offered, accepted or rejected, in order. */
  events: LogEvent[];
}

type Statement = Extract<Delta, { id: string }>;
type Change = Exclude<Delta, Statement>;
/** The item as a delta leaves it, or why the delta is rejected. */
type Outcome = Item | { reason: string };

const TARGET_KINDS: Partial<Record<Change["kind"], ItemKind>> = {
  decision_revised: "decision",
  constraint_revised: "constraint",
  task_closed: "task",
};

const HEDGE = /^\W*(?:maybe|perhaps|possibly|what if|(?:i|we) (?:might|could)|should (?:i|we))\b|\?\s*$/i;

/** The ledger that these deltas make, applied in order. */
export function replay(deltas: Delta[]): Ledger {
  const reconciler = new Reconciler();
  const events = deltas.map((delta) => reconciler.apply(delta));
  return { ...reconciler.state(), events };
}

/** Takes deltas one at a time. It changes neither a delta nor an item that it has handed out. */
export class Reconciler {
  private readonly items = new Map<string, Item>();
  private readonly deltaLog: Delta[] = [];

  apply(delta: Delta): LogEvent {
    const { timestamp } = delta;
    const outcome = reconcile(delta, this.items.get(itemIdOf(delta)));
    if ("reason" in outcome) return { type: "rejected", seq: this.deltaLog.length, timestamp, delta, ...outcome };
    this.items.set(outcome.id, outcome);
    const seq = this.deltaLog.push(delta);
    return { type: "accepted", seq, timestamp, delta, itemId: outcome.id, resultingStatus: outcome.status };
  }

  state(): State {
    const items = [...this.items.values()].sort((a, b) => compareText(a.id, b.id));
    return { seq: this.deltaLog.length, items, deltaLog: [...this.deltaLog] };
  }
}

function reconcile(delta: Delta, known: Item | undefined): Outcome {
  if (delta.sourceTurns.length === 0) return { reason: "Missing provenance: sourceTurns is empty" };
  if ((delta.kind === "decision_made" || delta.kind === "decision_revised") && HEDGE.test(delta.summary)) {
    return { reason: `${delta.kind} "${itemIdOf(delta)}" is a hedge or a question, not a decision` };
  }
  return "id" in delta ? introduce(delta, known) : change(delta, known);
}

function introduce(delta: Statement, known: Item | undefined): Outcome {
  const { kind, summary, confidence, tags } = stated(delta);
  if (known && known.kind !== kind) return { reason: `${delta.kind} id "${delta.id}" is ${known.kind}, not ${kind}` };
  if (known && !isOpen(known)) return { reason: `${delta.kind} id "${delta.id}" is already ${known.status}` };
  return {
    id: delta.id,
    semanticId: semanticId(kind, summary),
    kind,
    summary,
    status: kind === "hypothesis" ? "tentative" : "active",
    confidence,
    scope: "session",
    ...touch(known, delta, tags),
  };
}

function stated(delta: Statement): Pick<Item, "kind" | "summary" | "confidence" | "tags"> {
  if (delta.kind === "branch_created") {
    const { alternatives } = delta;
    const tags = ["branch", ...alternatives];
    return { kind: "hypothesis", summary: alternatives.join(" | "), confidence: "medium", tags };
  }
  const { summary } = delta;
  switch (delta.kind) {
    case "constraint_added":
      return delta.hard
        ? { kind: "constraint", summary, confidence: "certain", tags: ["hard"] }
        : { kind: "constraint", summary, confidence: "high", tags: ["soft"] };
    case "task_opened":
      return { kind: "task", summary, confidence: "high" };
    case "goal_set":
      return { kind: "goal", summary, confidence: delta.confidence };
    case "decision_made":
      return { kind: "decision", summary, confidence: delta.confidence };
    case "fact_learned":
      return { kind: "fact", summary, confidence: delta.confidence };
    case "hypothesis_introduced":
      return { kind: "hypothesis", summary, confidence: delta.confidence };
  }
}

function change(delta: Change, target: Item | undefined): Outcome {
  const subject = `${delta.kind} target "${delta.targetId}"`;
  if (!target) return { reason: `${subject} not found` };
  const wanted = TARGET_KINDS[delta.kind] ?? target.kind;
  if (target.kind !== wanted) return { reason: `${subject} is ${target.kind}, not ${wanted}` };
  const item = { ...target, ...touch(target, delta, "mode" in delta && delta.mode ? [delta.mode] : []) };
  switch (delta.kind) {
    case "decision_revised":
      return { ...item, summary: delta.summary, confidence: delta.confidence ?? item.confidence };
    case "constraint_revised":
      return { ...item, summary: delta.summary };
    case "task_closed":
      return { ...item, status: "resolved", summary: `${item.summary} → ${delta.resolution}` };
    case "item_superseded":
      return supersede(item, delta.reason);
  }
}

export function supersede(item: Item, reason: string): Item {
  return { ...item, status: "superseded", summary: `${item.summary} [superseded: ${reason}]` };
}

/** What every accepted delta does to its item: turns and tags are added, and the time moves. */
function touch(
  item: Item | undefined,
  delta: Delta,
  newTags: string[] = [],
): Pick<Item, "sourceTurns" | "lastTouched" | "tags"> {
  const turns = item?.sourceTurns ?? [];
  const unseen = delta.sourceTurns.filter(({ turnId }) => !turns.some((turn) => turn.turnId === turnId));
  const tags = [...new Set([...(item?.tags ?? []), ...newTags])];
  return { sourceTurns: turns.concat(unseen), lastTouched: delta.timestamp, ...(tags.length > 0 && { tags }) };
}
