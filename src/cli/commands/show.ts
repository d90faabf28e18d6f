import { Command } from "commander";
import { INPUT_HELP } from "./options";

export const showCommand = new Command("show")
  .description("print one conversation as Markdown, as the pipeline reads it")
  .argument("<input>", INPUT_HELP)
  .option("--conversation <id>", "an id or an index from list; a flat transcript takes none")
  .option("--json", "print JSON")
  .action(async (input: string, options: { conversation?: string; json?: boolean }) => {
    const { show } = await import("../browse");
    await show(input, options);
  });
