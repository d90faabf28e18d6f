// Commands only declare their flags here and load their code when they run, which keeps start-up short.
import { Command } from "commander";
import { description, version } from "../../manifest.json";
import { messageOf, UserError } from "../errors";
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
import { printNotice } from "./output";

const program = new Command("insightmesh").description(description).version(version);

program.addCommand(listCommand);
program.addCommand(showCommand);
program.addCommand(estimateCommand);
program.addCommand(batchCommand);
program.addCommand(historyCommand);
program.addCommand(undoCommand);
program.addCommand(withdrawCommand);
program.addCommand(checkCommand);
program.addCommand(searchCommand);
program.addCommand(askCommand);
program.addCommand(critiqueCommand);
program.addCommand(researchCommand);
for (const command of ledgerCommands) program.addCommand(command);

// A reader that stops early, as `head` does, is no error.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

program.parseAsync().catch((error: unknown) => {
  printNotice(`error: ${messageOf(error)}`);
  process.exitCode = error instanceof UserError ? error.exitCode : 1;
});
