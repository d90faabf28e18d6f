import type { Delta } from "../../../ledger/delta";
import { isOpen } from "../../../ledger/item";
import { stanceOf, type Stance } from "../../../ledger/stance";
import { terms } from "../../../text/words";
import type { ExtractRequest } from "../../engine";

export interface Entry {
  id: string;
  kind: string;
  summary: string;
  terms: string[];
  stance: Stance;
}

type Origin = Pick<Delta, "timestamp" | "sourceTurns">;
type Without<T, Keys extends PropertyKey> = T extends unknown ? Omit<T, Keys> : never;
type Statement = Without<Extract<Delta, { id: string }>, keyof Origin | "id">;

/** How far back a remark can refer, in open items of a kind. It also keeps the work linear. */
const RECALL = 40;
const LATEST = 2;

const NEW_ITEMS: Record<Statement["kind"], { kind: string; prefix: string }> = {
  goal_set: { kind: "goal", prefix: "g" },
  decision_made: { kind: "decision", prefix: "d" },
  constraint_added: { kind: "constraint", prefix: "c" },
  task_opened: { kind: "task", prefix: "task" },
  fact_learned: { kind: "fact", prefix: "f" },
  hypothesis_introduced: { kind: "hypothesis", prefix: "h" },
  branch_created: { kind: "hypothesis", prefix: "b" },
};

const serial = ({ id }: { id: string }): number => Number(/-(\d{1,9})$/.exec(id)?.[1] ?? 0);

/** The deltas written so far, and the open items that a later remark may refer to. */
export class Notebook {
  readonly deltas: Delta[] = [];
  /** The turn that is being read. */
  origin: Origin = { timestamp: "", sourceTurns: [] };
  private readonly entries = new Map<string, Entry[]>();
  private lastSerial: number;

  constructor(items: ExtractRequest["items"]) {
    const oldestFirst = [...items].sort((a, b) => serial(a) - serial(b));
    this.lastSerial = serial(oldestFirst.at(-1) ?? { id: "" });
    for (const { id, kind, summary } of oldestFirst.filter(isOpen)) this.remember(id, kind, summary);
  }

  /** Newest first. */
  open(...kinds: string[]): Entry[] {
    return kinds.flatMap((kind) => this.entries.get(kind) ?? []);
  }

  /** Whether an item is recent enough for "scrap that" to mean it. */
  isLatest(id: string): boolean {
    return this.lastSerial - serial({ id }) < LATEST;
  }

  /** Whether the turn that is being read has just retired an item. */
  hasSuperseded(): boolean {
    const last = this.deltas.at(-1);
    return last?.kind === "item_superseded" && last.sourceTurns === this.origin.sourceTurns;
  }

  /** Adds an item, or with the id of one, says it again. */
  state(statement: Statement, knownId?: string): void {
    const { kind, prefix } = NEW_ITEMS[statement.kind];
    const id = knownId ?? `${prefix}-${++this.lastSerial}`;
    this.deltas.push({ ...statement, id, ...this.origin });
    this.remember(id, kind, "summary" in statement ? statement.summary : statement.alternatives.join(" | "));
  }

  reviseConstraint({ id, kind }: Entry, summary: string): void {
    this.deltas.push({ kind: "constraint_revised", targetId: id, summary, ...this.origin });
    this.remember(id, kind, summary);
  }

  close({ id, kind }: Entry, resolution: string): void {
    this.deltas.push({ kind: "task_closed", targetId: id, resolution, ...this.origin });
    this.entries.set(kind, this.others(id, kind));
  }

  supersede({ id, kind }: Entry, reason: string): void {
    this.deltas.push({ kind: "item_superseded", targetId: id, reason, ...this.origin });
    this.entries.set(kind, this.others(id, kind));
  }

  private remember(id: string, kind: string, summary: string): void {
    const entry = { id, kind, summary, terms: terms(summary), stance: stanceOf(summary) };
    this.entries.set(kind, [entry, ...this.others(id, kind)].slice(0, RECALL));
  }

  private others(id: string, kind: string): Entry[] {
    return this.open(kind).filter((entry) => entry.id !== id);
  }
}
