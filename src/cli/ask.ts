import { citationLabel, spellMarks, withNotice, type CitedAnswer } from "../agents/ask/cited-answer";
import { Dialogue, type Saved, type Turn } from "../pipeline/ask";
import { describeRun } from "../pipeline/describe";
import { dollars } from "../text/amounts";
import type { AskFlags } from "./commands/ask";
import { modelProblems, modelSettings } from "./model-settings";
import { printNotice, printResult } from "./output";
import { prompt } from "./prompt";
import { openWiki, processControls } from "./vault";

const textOf = (answer: CitedAnswer): string => spellMarks(withNotice(answer), (number) => `[${number}]`);

/** Prints an answer's paragraphs as they are finished. The last may still change, since its checks are not done. */
function paragraphPrinter(): (answer: CitedAnswer, isWhole?: boolean) => void {
  let printed: string[] = [];
  return (answer, isWhole) => {
    const paragraphs = textOf(answer)
      .split("\n\n")
      .slice(0, isWhole ? undefined : -1);
    const isContinued = printed.every((paragraph, place) => paragraph === paragraphs[place]);
    if (!isContinued && !isWhole) return;
    // A reply that had to start again, or that turned out to cite nothing, is printed whole.
    for (const paragraph of paragraphs.slice(isContinued ? printed.length : 0))
      printResult({}, null, () => `${paragraph}\n`);
    printed = paragraphs;
  };
}

function report(flags: AskFlags, turn: Turn, spentUsd: number, saved: Saved | null): void {
  const citations = [...turn.citations, ...turn.pages].map(({ path, title, anchor, conversationId }) => ({
    path,
    title,
    anchor,
    conversation_id: conversationId,
  }));
  const data = {
    answer: textOf(turn),
    citations,
    clarifying_questions: turn.clarifyingQuestions,
    cost_usd: spentUsd,
    saved,
  };
  printResult(flags, data, () =>
    [
      ...turn.citations.map(
        (one, place) => `[${place + 1}] ${citationLabel(one)}: ${one.path}${one.anchor ? `#^${one.anchor}` : ""}`,
      ),
      ...turn.pages.map(({ path }) => `Page: ${path}`),
    ].join("\n"),
  );
  if (flags.json) return;
  if (!process.stdin.isTTY)
    for (const question of turn.clarifyingQuestions) printNotice(`It may help to say: ${question}`);
  if (saved) printNotice(`Saved in ${saved.note}. ${describeRun(saved)}`);
  if (flags.engine === "claude") printNotice(`${dollars(spentUsd)} spent in all.`);
}

export async function ask(question: string, flags: AskFlags): Promise<void> {
  const problems = modelProblems(flags, { needsKey: true });
  const dialogue = new Dialogue(await openWiki(flags.vault, { problems, writes: flags.save }));
  const controls = { ...processControls(), settings: modelSettings(flags) };
  const print = flags.json ? undefined : paragraphPrinter();
  const clarify = (questions: string[]): Promise<string[]> =>
    prompt(
      questions.map((one) => `${one} (Enter skips)`),
      controls.signal,
    );
  const turn = await dialogue.ask(question, {
    ...controls,
    engine: flags.engine,
    clarify: process.stdin.isTTY ? clarify : undefined,
    onAnswer: process.stdout.isTTY ? print : undefined,
    onNotice: (notice) => notice && printNotice(notice),
  });
  print?.(turn, true);

  let saved: Saved | null = null;
  try {
    // One command has one cap.
    const settings = { ...controls.settings, maxCostUsd: flags.maxCost - dialogue.spentUsd };
    if (flags.save && dialogue.worthSaving.length === 0) printNotice("There is no answer to save.");
    else if (flags.save) saved = await dialogue.save(flags.engine, { ...controls, settings });
  } finally {
    report(flags, turn, dialogue.spentUsd, saved);
  }
}
