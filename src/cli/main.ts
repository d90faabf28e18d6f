// Commands only declare their flags here and load their code when they run, which keeps start-up short.
import { Command } from "commander";
import { description, version } from "../../manifest.json";
import { setPace } from "../breathe";
import { messageOf, RunStopped, UserError } from "../errors";
import { askCommand } from "./commands/ask";
import { batchCommand, estimateCommand } from "./commands/batch";
import { historyCommand } from "./commands/history";
import { checkCommand } from "./commands/check";
import { listCommand } from "./commands/list";
import { critiqueCommand, researchCommand } from "./commands/review";
import { searchCommand } from "./commands/search";
import { showCommand } from "./commands/show";
import { ledgerCommands } from "./commands/ledger";
import { undoCommand, withdrawCommand } from "./commands/undo";
import { CANCELLED, printNotice } from "./output";
import { pace } from "./pace";

const FIRST_STEPS = `
To begin:
  insightmesh list export.zip
  insightmesh estimate export.zip --vault MyVault --all
  insightmesh batch export.zip --vault MyVault --all

batch needs ANTHROPIC_API_KEY or --engine offline. Run it again to go on with
an import that stopped.`;

const program = new Command("insightmesh").description(description).version(version).addHelpText("after", FIRST_STEPS);

const commands = [
  listCommand,
  showCommand,
  estimateCommand,
  batchCommand,
  historyCommand,
  undoCommand,
  withdrawCommand,
  checkCommand,
  searchCommand,
  askCommand,
  critiqueCommand,
  researchCommand,
  ...ledgerCommands.map((command) => command.helpGroup("The ledger of goals, decisions and tasks:")),
];
for (const command of commands) program.addCommand(command.configureOutput({ outputError }));

/** The parser only counts the arguments, and the usual cause is a title or a path with a space in it. */
function outputError(message: string): void {
  const advice = message.includes("too many arguments") ? " Put a value with spaces in quotes, or see --help." : "";
  printNotice(message.trimEnd() + advice);
}

function fail(error: unknown): void {
  const isCancelled = error instanceof RunStopped && error.reason === "cancelled";
  printNotice(isCancelled ? error.message : `error: ${messageOf(error)}`);
  process.exitCode = isCancelled ? CANCELLED : error instanceof UserError ? error.exitCode : 1;
}

// A reader that stops early, as `head` does, is no error, and no reason to leave the vault's work undone.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") fail(new UserError(`The output could not be written (${error.message}).`));
});
process.stderr.on("error", () => undefined);

setPace(pace);

program.parseAsync().catch(fail);
