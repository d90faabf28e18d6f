import { isAbsolute, relative, resolve, sep } from "node:path";
import { reviewersOf } from "../agents/engine";
import { messageOf, UserError } from "../errors";
import { isFlat, type Conversation } from "../exports/conversation";
import { listConversations, select, type Listed } from "../exports/listing";
import { readConversations } from "../exports/read";
import { describeRun } from "../pipeline/describe";
import { estimateOf } from "../pipeline/engines";
import { importSelection } from "../pipeline/import";
import { engineProblems } from "../pipeline/review/one-page";
import { selectConversations, type Selection } from "../pipeline/selection";
import { recover } from "../pipeline/session";
import { dollars, duration } from "../text/amounts";
import { plural } from "../text/plural";
import type { Wiki } from "../wiki/wiki";
import type { BatchFlags } from "./commands/batch";
import { openInput, printWarning } from "./input";
import { modelProblems, modelSettings } from "./model-settings";
import { printNotice, printResult } from "./output";
import { progressBar } from "./progress-bar";
import { CANCELLED, openWiki, processControls, vaultProblems, writeProblems } from "./vault";

function chosen(rows: Listed[], { all, conversation }: BatchFlags): Listed[] {
  if (rows.some(({ id }) => isFlat(id))) {
    if (all || conversation)
      throw new UserError("A flat transcript is one conversation: leave out --conversation and --all.");
    return rows;
  }
  if (rows.length === 0) throw new UserError("The input has no conversation with any text in it.");
  if (all && conversation) throw new UserError("Give either --conversation or --all, not both.", 2);
  if (all) return rows;
  if (conversation) return select(rows, conversation);
  throw new UserError('An export needs --all, or --conversation with an id or index from "insightmesh list".');
}

/** Pre-flight: every problem with the input, the vault and the settings, in one message, before anything runs. */
async function preflight(
  input: string,
  flags: BatchFlags,
  writes: boolean,
): Promise<{ wiki: Wiki; read: () => AsyncIterable<Conversation> }> {
  const problems = vaultProblems(flags.vault);
  const wiki = problems.length === 0 ? await openWiki(flags.vault) : undefined;
  if (wiki && writes) {
    const folders = [resolve(flags.vault, wiki.root), resolve(flags.vault, wiki.logsFolder), flags.logs ?? []].flat();
    problems.push(...new Set(folders.flatMap(writeProblems)));
  }
  problems.push(...modelProblems(flags, { needsKey: writes }), ...engineProblems(reviewersOf(flags), flags.engine));
  try {
    const files = await openInput(input);
    const only = chosen(await listConversations(files, { onWarning: printWarning }), flags);
    if (wiki && problems.length === 0) return { wiki, read: () => readConversations(files, { only }) };
  } catch (error) {
    if (problems.length === 0) throw error;
    problems.push(messageOf(error));
  }
  throw new UserError(
    problems.length === 1
      ? problems.join()
      : `Nothing was run, for ${problems.length} reasons:\n- ${problems.join("\n- ")}`,
  );
}

/** Vault-relative when it is inside the vault, as the records have it. */
function logsFolder({ logs, vault }: BatchFlags): string | undefined {
  if (logs === undefined) return undefined;
  const inside = relative(vault, logs);
  return (!inside || inside.startsWith("..") || isAbsolute(inside) ? resolve(logs) : inside).replaceAll(sep, "/");
}

async function selectionFor(
  wiki: Wiki,
  conversations: AsyncIterable<Conversation>,
  input: string,
  flags: BatchFlags,
): Promise<Selection> {
  const { engine, resume, retry, forceResume, maxExchanges, reprocess = false, batchApi = false } = flags;
  const run = {
    engine,
    exportPath: resolve(input),
    logs: logsFolder(flags),
    reprocess,
    batchApi: batchApi && engine === "claude",
    critique: flags.critique,
    research: flags.research,
  };
  const selection = await selectConversations(wiki, conversations, {
    ...run,
    named: !flags.all,
    resume,
    retry,
    forceResume,
    maxExchanges,
  });
  const { refused, entries, finished, excluded } = selection;
  if (refused[0] && refused.length + entries.length + finished + excluded === 1) throw refused[0].error;
  for (const { id, error } of refused) printWarning(`skipped ${id}: ${error.message}`);
  if (excluded > 0) printNotice(`${plural(excluded, "conversation")} marked never to be imported: left out.`);
  return selection;
}

export async function estimate(input: string, flags: BatchFlags): Promise<void> {
  const { wiki, read } = await preflight(input, flags, false);
  const selection = await selectionFor(wiki, read(), input, flags);
  const [live, batched] = [false, true].map((batchApi) => {
    const { costUsd, seconds } = estimateOf(
      { ...selection, options: { ...selection.options, batchApi } },
      modelSettings(flags),
    );
    return { cost_usd: Number(costUsd.toFixed(6)), seconds };
  });
  const { entries, exchanges } = selection;
  const data = { conversations: entries.length, exchanges, ...(flags.batchApi ? batched : live), live, batched };
  const ways = flags.engine === "offline" ? { Offline: live } : { Live: live, "With --batch-api": batched };
  printResult(flags, data, () =>
    [
      `${plural(entries.length, "conversation")}, ${plural(exchanges, "exchange")} to process.`,
      ...Object.entries(ways).flatMap(([name, way]) =>
        way && exchanges > 0 ? `${name}: about ${dollars(way.cost_usd)} and ${duration(way.seconds)}.` : [],
      ),
    ].join("\n"),
  );
}

export async function batch(input: string, flags: BatchFlags): Promise<void> {
  const { wiki, read } = await preflight(input, flags, true);
  const controls = processControls();
  await recover(wiki, controls);
  const selection = await selectionFor(wiki, read(), input, flags);
  const settings = modelSettings(flags);
  const { costUsd } = estimateOf(selection, settings);
  if (costUsd > flags.maxCost) {
    const ways = "raise --max-cost, choose fewer conversations, or use --batch-api";
    throw new UserError(
      `The estimate of ${dollars(costUsd)} is over the cap of ${dollars(flags.maxCost)}, so nothing was spent: ${ways}.`,
      2,
    );
  }

  const bar = progressBar();
  const onWarning = (message: string): void => (bar.clear(), printWarning(message));
  const log = await importSelection(wiki, selection, read(), {
    ...controls,
    settings,
    onWarning,
    onProgress: bar.show,
  }).finally(bar.clear);

  const skipped = selection.refused.map(({ id, title, error }) => ({
    conversation_id: id,
    title,
    message: error.message,
  }));
  const pages = [
    ...log.pages_created.map((path) => `  created ${path}`),
    ...log.pages_updated.map((path) => `  updated ${path}`),
  ];
  printResult(flags, { ...log, skipped }, () =>
    log.exchanges_processed === 0 && !log.reviewed && log.status === "completed"
      ? "Nothing new to process."
      : [describeRun(log), ...pages].join("\n"),
  );
  if (log.message) printNotice(`error: ${log.message}`);
  for (const { title, message } of log.failures)
    if (message !== log.message) printNotice(`error: "${title}" failed: ${message}`);
  if (log.status !== "completed")
    printNotice(`To go on, run the same command again${log.failures.length > 0 ? " with --retry" : ""}.`);
  const needsRetry = selection.refused.some(({ error }) => error.exitCode === 1);
  if (log.status !== "completed" || needsRetry) process.exitCode = controls.signal.aborted ? CANCELLED : 1;
}
