import { answer } from "../agents/ask/answer";
import { MARK, spellMarks, type CitedAnswer } from "../agents/ask/cited-answer";
import { gatherEvidence } from "../agents/ask/evidence";
import { phrasesOf, type Inquiry, type QuestionAndAnswer } from "../agents/ask/inquiry";
import { offlineAnswer } from "../agents/ask/offline";
import { refine } from "../agents/ask/refiner";
import { SAVED_ANSWER } from "../agents/engine";
import { cancelled, RunStopped, UserError } from "../errors";
import type { Conversation, Exchange } from "../exports/conversation";
import type { RunLog } from "../history/run-log";
import type { ClientOptions, ModelClient } from "../model/client";
import { dollars } from "../text/amounts";
import { shortId } from "../text/hash";
import { oneLine } from "../text/phrase";
import { maskSecrets } from "../text/secrets";
import { Ledgers } from "../wiki/ledgers";
import { WikiSearch } from "../wiki/search/search";
import { Wiki } from "../wiki/wiki";
import { modelClient, type ModelSettings } from "./engines";
import { importSelection } from "./import";
import type { RunOptions } from "./queue";
import { selectConversations } from "./selection";
import { recover } from "./session";
import type { ImportControls } from "./tally";

export interface Turn extends Omit<Inquiry, "dialogue">, CitedAnswer {
  /** All that the Refiner asked. */
  clarifyingQuestions: string[];
  time: string;
}

export interface Saved extends RunLog {
  /** The path of the source note, which has the whole dialogue. */
  note: string;
}

interface AskControls extends Pick<ClientOptions, "signal" | "onNotice"> {
  engine: RunOptions["engine"];
  settings: ModelSettings;
  /** Puts the Refiner's questions to the user, and gives a reply to each. An empty one skips it. */
  clarify?: (questions: string[]) => Promise<string[]>;
  /** Gets the whole answer so far, checked. */
  onAnswer?: (sofar: CitedAnswer) => void;
}

const MAX_QUESTION_LENGTH = 10_000;
const REMEMBERED_TURNS = 6;
const HITS_TO_REFINE = 16;
const TITLE_LENGTH = 80;

/** A turn as a chat would have it. The numbers of its citations mean nothing elsewhere. */
function spoken(turn: Turn): QuestionAndAnswer {
  const clarified = turn.clarifications.map(({ question, answer }) => `${question} ${answer}`);
  return { question: [turn.question, ...clarified].join("\n\n"), answer: spellMarks(turn.markdown, () => "") };
}

function exchangeOf(turn: Turn): Exchange {
  const { question, answer } = spoken(turn);
  return { user: question, assistant: answer, time: turn.time, userMessageIds: [], assistantMessageIds: [] };
}

/** A question to the wiki and its follow-ups. The cap applies to each question, and to each save. */
export class Dialogue {
  readonly turns: Turn[] = [];
  /** On questions, also those that were cancelled, and on saving. */
  spentUsd = 0;
  private readonly ledgers: Ledgers;

  constructor(private readonly wiki: Wiki) {
    this.ledgers = new Ledgers(wiki);
  }

  /** Answers from the wiki as of its last refresh, and changes no note. */
  async ask(typed: string, controls: AskControls): Promise<Turn> {
    if (!typed.trim()) throw new UserError("The question is empty.", 2);
    if (typed.length > MAX_QUESTION_LENGTH)
      throw new UserError(`A question can have ${MAX_QUESTION_LENGTH.toLocaleString("en")} characters at most.`, 2);
    const { engine, settings, signal, onNotice } = controls;
    const inquiry: Inquiry = {
      question: maskSecrets(typed.trim()),
      dialogue: this.turns.slice(-REMEMBERED_TURNS).map(spoken),
      clarifications: [],
      conversationIds: this.turns.at(-1)?.conversationIds ?? [],
    };
    const search = await WikiSearch.of(this.wiki);
    const client =
      engine === "claude" && !search.isEmpty ? modelClient(this.wiki, settings, { signal, onNotice }) : null;
    try {
      const answered = await (client
        ? this.withClaude(client, search, inquiry, controls)
        : this.offline(search, inquiry));
      if (signal?.aborted) throw cancelled();
      const turn = { ...inquiry, clarifyingQuestions: [], ...answered, time: new Date().toISOString() };
      this.turns.push(turn);
      await Promise.allSettled([search.saveCache(), this.ledgers.saveCache()]);
      return turn;
    } catch (error) {
      // A question cannot be resumed, as an import can.
      if (!(error instanceof RunStopped && error.reason === "cap")) throw error;
      throw new UserError(
        `The answer could pass the spending cap of ${dollars(settings.maxCostUsd)}. Raise it and ask again.`,
        2,
      );
    } finally {
      this.spentUsd += client?.spentUsd ?? 0;
    }
  }

  /** What saving would import: the turns that said more than that the wiki has no answer. */
  get worthSaving(): Turn[] {
    return this.turns.filter((turn) => turn.markdown.search(MARK) >= 0);
  }

  /** Imports the dialogue like any other conversation. One that has only grown since the last save adds its new turns. */
  async save(engine: RunOptions["engine"], controls: ImportControls): Promise<Saved> {
    const [first] = this.worthSaving;
    if (!first) throw new UserError("There is no answer to save.");
    const conversation: Conversation = {
      id: SAVED_ANSWER + shortId(first.question, first.time),
      title: [...oneLine(first.question)].slice(0, TITLE_LENGTH).join(""),
      provider: "ask",
      url: null,
      created: first.time,
      updated: this.turns.at(-1)?.time ?? null,
      models: [],
      project: null,
      exchanges: this.worthSaving.map(exchangeOf),
    };
    // A run needs a wiki that nothing else refreshes.
    const wiki = await Wiki.open(this.wiki.store);
    await recover(wiki, controls);
    const options = { engine, exportPath: "ask", reprocess: false, batchApi: false, named: true, retry: true };
    const selection = await selectConversations(wiki, [conversation], options);
    if (selection.refused[0]) throw selection.refused[0].error;
    const log = await importSelection(wiki, selection, [conversation], controls);
    this.spentUsd += log.cost_usd;
    const note = wiki.sourceNotes(conversation.id)[0]?.path;
    if (log.status === "completed" && note) return { ...log, note };
    throw new UserError(`The answer was not saved. ${log.message ?? log.failures[0]?.message ?? ""}`);
  }

  private async offline(search: WikiSearch, inquiry: Inquiry): Promise<CitedAnswer & Pick<Turn, "conversationIds">> {
    const query = search.query(phrasesOf(inquiry));
    const answered = offlineAnswer(query, await gatherEvidence(search, this.ledgers, query));
    const citedIds = answered.citations.flatMap(({ conversationId }) => conversationId ?? []);
    return { ...answered, conversationIds: [...inquiry.conversationIds, ...citedIds] };
  }

  private async withClaude(
    client: ModelClient,
    search: WikiSearch,
    asked: Inquiry,
    { clarify, onAnswer }: AskControls,
  ): Promise<Omit<Turn, "question" | "time">> {
    const hits = search.find(search.query(phrasesOf(asked)), HITS_TO_REFINE);
    const { questions, searchWords, conversationIds } = await refine(client, asked, this.wiki.catalog, hits);
    const replies = questions.length > 0 ? await clarify?.(questions) : [];
    const clarifications = questions
      .map((question, place) => ({ question, answer: maskSecrets(replies?.[place]?.trim() ?? "") }))
      .filter(({ answer }) => answer);
    const inquiry = { ...asked, clarifications, conversationIds };
    const evidence = await gatherEvidence(search, this.ledgers, search.query(phrasesOf(inquiry, searchWords)));
    return { ...(await answer(client, inquiry, evidence, onAnswer)), clarifications, clarifyingQuestions: questions };
  }
}
