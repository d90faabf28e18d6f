import { Command } from "commander";
import { INPUT_HELP } from "./options";

export const listCommand = new Command("list")
  .description("list the conversations in an export, newest first")
  .argument("<input>", INPUT_HELP)
  .option("--search <words>", "only conversations with all these words in their title or messages")
  .option("--json", "print JSON")
  .action(async (input: string, options: { search?: string; json?: boolean }) => {
    const { list } = await import("../browse");
    await list(input, options);
  });
