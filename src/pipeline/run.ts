import { WAVE_WIDTH, type Engine } from "../agents/engine";
import { Historian } from "../agents/historian/historian";
import { UserError } from "../errors";
import type { CheckpointRecord } from "../history/checkpoint-record";
import { sideBySide } from "../side-by-side";
import { curatedAnchors } from "../wiki/take-back";
import { draftWave } from "./draft-wave";
import type { Jobs } from "./jobs";
import { planWave, type Member } from "./plan-wave";
import type { Chat, Entry, Queue } from "./queue";
import { recordFailures, recordWave, type Finished } from "./record-wave";
import type { Session } from "./session";
import { exchangesIn, slicesOf } from "./slices";
import { recordedProgress } from "./standing";
import { storedWave, wavePath, type Slice, type Wave } from "./wave";

/** Bounds on what a wave holds in memory. With Message Batches all of an ordinary archive is one wave. */
const LIVE_WAVE_TOKENS = 1_000_000;
const BATCHED_WAVE_TOKENS = 40_000_000;

/** Slices of one conversation in a live wave. Drafted together, a subject that runs through them is paid for once. */
const LIVE_WAVE_DEPTH = 4;

type Start = Pick<Member, "record" | "restarts"> & Pick<Slice, "from">;

/** What is written under one commit: never two checkpoints of a conversation, so that its history has each of them. */
function commitsOf(slices: Slice[]): Slice[][] {
  const commits: Slice[][] = [];
  for (const slice of slices) {
    const last = commits.at(-1);
    if (last && last.length < WAVE_WIDTH && last.at(-1)?.conversationId !== slice.conversationId) last.push(slice);
    else commits.push([slice]);
  }
  return commits;
}

/** Works through a queue, wave by wave. One conversation is a wave of one. */
export class Run {
  /** Of each checkpoint that has been recorded. */
  readonly results: CheckpointRecord["results"][] = [];
  /** In order. A conversation leaves when it is finished or has failed. */
  readonly waiting: Map<string, Entry>;
  /** How many exchanges have been recorded, and how many the present wave holds. */
  exchanges = 0;
  waveExchanges = 0;
  private readonly historian = new Historian();

  constructor(
    private readonly session: Session,
    private readonly queue: Queue,
    private readonly engine: Engine,
    private readonly jobs: Jobs,
    entries: Entry[],
  ) {
    this.waiting = new Map(entries.map((entry) => [entry.id, entry]));
  }

  /** `onPlanned` is awaited before each new wave's drafts, which may take a day. */
  async toEnd(onPlanned: () => Promise<void>): Promise<void> {
    const { wiki } = this.session;
    const unfinished = await storedWave(wiki, this.queue);
    if (unfinished) await this.resume(unfinished);
    for (let members = await this.nextMembers(); members.length > 0; members = await this.nextMembers()) {
      this.waveExchanges = exchangesIn(members.flatMap(({ ranges }) => ranges));
      const wave = await planWave(wiki, this.engine, this.historian, this.jobs, members);
      await wiki.store.write(await wavePath(this.queue), JSON.stringify(wave));
      await onPlanned();
      await this.finish(wave, new Map(members.map(({ chat }) => [chat.id, chat])));
    }
  }

  /** Gives the conversations that have failed their `failed` cursors, and takes them out of the run. */
  async dropFailed(): Promise<void> {
    const failed = [];
    for (const [id, message] of this.jobs.failures) {
      const entry = this.waiting.get(id);
      const chat = entry && (await this.queue.chat(id));
      if (entry && chat) failed.push({ entry, chat, message });
      this.waiting.delete(id);
    }
    await recordFailures(this.session, this.queue, failed);
  }

  /** The next slices of the first conversations: by order and never by timing, so that a resumed run agrees. */
  private async nextMembers(): Promise<Member[]> {
    const { batchApi } = this.queue.options;
    const members: Member[] = [];
    let room = batchApi ? BATCHED_WAVE_TOKENS : LIVE_WAVE_TOKENS;
    for (const entry of this.waiting.values()) {
      if (room <= 0 || (!batchApi && members.length === WAVE_WIDTH)) break;
      const chat = await this.queue.chat(entry.id);
      const start = chat && (await this.startOf(entry, chat));
      if (!start) {
        await this.release(entry.id);
        continue;
      }
      const { record, restarts, from } = start;
      const ranges = slicesOf(chat.exchanges, from, entry.until).slice(0, batchApi ? undefined : LIVE_WAVE_DEPTH);
      const curated = await curatedAnchors(this.session.wiki, entry.id, restarts);
      members.push({ entry, chat, record, restarts, curated, ranges });
      room -= ranges.reduce((total, { tokens }) => total + tokens, 0);
    }
    return members;
  }

  /** Where a conversation goes on, by its record as it is now. Null when nothing is left for this run to do. */
  private async startOf(entry: Entry, chat: Chat): Promise<Start | null> {
    const record = await this.session.wiki.record(entry.id);
    const hasBegun = record?.checkpoints.some(({ run }) => run === this.queue.run) ?? false;
    const restarts = this.queue.options.reprocess && !hasBegun;
    const { done, diverged } =
      record && !restarts ? recordedProgress(record, chat.anchors) : { done: entry.from, diverged: false };
    // Since this run was queued, the conversation may have been made private, or imported from a later export.
    const isOvertaken = (record?.never && !restarts) || (diverged && (hasBegun || done !== entry.from));
    return isOvertaken || done >= entry.until ? null : { record, restarts, from: done };
  }

  /** Finishes a wave that was planned earlier. What has been recorded since, by any run, is not drafted. */
  private async resume(wave: Wave): Promise<void> {
    const chats = new Map<string, Chat>();
    for (const id of new Set(wave.slices.map(({ conversationId }) => conversationId))) {
      const chat = await this.queue.chat(id);
      if (chat) chats.set(id, chat);
    }
    const due = new Set((await this.due(wave.slices, chats)).map(({ slice }) => slice));
    const isDue = wave.slices.map((slice) => due.has(slice));
    const pages = wave.pages.filter(({ passages }) => passages.some(([slice]) => isDue[slice]));
    await this.finish({ ...wave, pages }, chats);
  }

  /** Those of the slices that go on from where their conversations now stand. */
  private async due(slices: Slice[], chats: Map<string, Chat>): Promise<Finished[]> {
    const next = new Map<Chat, number | undefined>();
    const due: Finished[] = [];
    for (const slice of slices) {
      const [entry, chat] = [this.waiting.get(slice.conversationId), chats.get(slice.conversationId)];
      if (!entry || !chat) continue;
      if (!next.has(chat)) next.set(chat, (await this.startOf(entry, chat))?.from);
      if (next.get(chat) !== slice.from) continue;
      next.set(chat, slice.until);
      due.push({ entry, chat, slice });
    }
    return due;
  }

  private async finish(wave: Wave, chats: Map<string, Chat>): Promise<void> {
    const { wiki } = this.session;
    this.waveExchanges = exchangesIn(wave.slices);
    const { slices, drafts } = await draftWave(this.engine, this.jobs, wave, chats);
    const seconds = { synthesis: wave.seconds.planning + this.jobs.seconds, historian: wave.seconds.resolving };

    const parts = commitsOf(slices);
    const linksCanWait = this.waiting.size > WAVE_WIDTH;
    this.jobs.begin("writing", parts.length);
    await wiki.refresh();
    for (const part of parts) {
      const due = await this.due(part, chats);
      const records =
        due.length > 0 ? await recordWave(this.session, this.queue, due, drafts, seconds, linksCanWait) : [];
      this.results.push(...records.map(({ results }) => results));
      this.exchanges += exchangesIn(due.map(({ slice }) => slice));
      await wiki.refresh();
      // Progress that cannot be read back would have the same slices made for ever.
      if (due.length > 0 && due.every(({ chat }) => wiki.catalog.recordHolders(chat.id).length === 0))
        throw new UserError(
          `Notes were written to ${wiki.root}, but the vault does not list them. Move that folder to where the vault shows it, and resume.`,
        );
      if (part !== parts.at(-1)) this.jobs.tick();
    }
    this.waveExchanges = 0;
    await this.dropFailed();
    await wiki.store.remove(await wavePath(this.queue));
    const finished = slices.filter(({ conversationId, until }) => until === this.waiting.get(conversationId)?.until);
    await sideBySide(finished, ({ conversationId }) => this.release(conversationId));
  }

  private async release(id: string): Promise<void> {
    this.waiting.delete(id);
    await this.queue.drop(id);
  }
}
