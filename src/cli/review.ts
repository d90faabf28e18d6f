import type { Reviewer } from "../agents/engine";
import { messageOf, UserError } from "../errors";
import { engineProblems, reviewPage, type ReviewResult } from "../pipeline/review/one-page";
import { recover } from "../pipeline/session";
import { dollars } from "../text/amounts";
import { findPage } from "../wiki/provenance/find-page";
import type { ReviewFlags } from "./commands/review";
import { printWarning } from "./input";
import { modelProblems, modelSettings } from "./model-settings";
import { printNotice, printResult } from "./output";
import { progressBar } from "./progress-bar";
import { CANCELLED, openWiki, processControls } from "./vault";

function report({ summary, findings, cost_usd }: ReviewResult): string {
  const entries = findings.map(({ label, statement, text, urls }) =>
    [`${label}: ${statement === null ? text : `"${statement}"\n${text}`}`, ...urls].join("\n").replaceAll("\n", "\n  "),
  );
  return [`${summary} ${dollars(cost_usd)} spent.`, ...entries].join("\n\n");
}

export async function review(reviewer: Reviewer, name: string, flags: ReviewFlags): Promise<void> {
  const settings = modelSettings(flags);
  const problems = [...engineProblems([reviewer], flags.engine), ...modelProblems(flags, { needsKey: false })];
  if (problems.length === 0 && !settings.apiKey) problems.push("There is no API key: set ANTHROPIC_API_KEY.");
  if (problems.length > 0) throw new UserError(problems.join("\n"));
  const wiki = await openWiki(flags.vault);
  const controls = processControls();
  await recover(wiki, controls);
  const { id } = findPage(wiki, name);

  const bar = progressBar();
  const onWarning = (message: string): void => (bar.clear(), printWarning(message));
  try {
    const running = reviewPage(wiki, reviewer, id, { ...controls, settings, onWarning, onProgress: bar.show });
    const result = await running.finally(bar.clear);
    printResult(flags, result, () => report(result));
  } catch (error) {
    if (!controls.signal.aborted) throw error;
    printNotice(messageOf(error));
    process.exitCode = CANCELLED;
  }
}
