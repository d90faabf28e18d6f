import { Command, InvalidArgumentError, Option } from "commander";

export interface VaultFlags {
  vault: string;
  json?: boolean;
}

export interface ModelFlags {
  engine: "claude" | "offline";
  baseUrl?: string;
  maxCost: number;
  model?: string;
  smallModel?: string;
  price?: Record<string, { input: number; output: number }>;
}

export const INPUT_HELP = "the export's zip, its extracted folder, a conversations.json or a flat transcript";
export const PAGE_HELP = "its title, an alias or its path";

function amount(value: string): number {
  if (!/^\d+(\.\d+)?$|^\.\d+$/.test(value)) throw new InvalidArgumentError("Give an amount in dollars, such as 2.50.");
  return Number(value);
}

export function positive(value: string): number {
  if (!/^\d+$/.test(value) || Number(value) === 0)
    throw new InvalidArgumentError("It must be a whole number greater than 0.");
  return Number(value);
}

function price(value: string, earlier: ModelFlags["price"]): ModelFlags["price"] {
  const [, model, input = "", output = ""] = /^(.+)=(.+),(.+)$/.exec(value) ?? [];
  if (!model) throw new InvalidArgumentError("Write it as MODEL=IN,OUT, in dollars for a million tokens.");
  return { ...earlier, [model]: { input: amount(input), output: amount(output) } };
}

/** A command that works on a vault. As in the reference, misuse exits with 2. */
export function vaultCommand(name: string, description: string): Command {
  return new Command(name)
    .description(description)
    .requiredOption("--vault <path>", "the vault's folder")
    .option("--json", "print JSON")
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2));
}

export function withModelFlags(command: Command): Command {
  return command
    .addOption(
      new Option("--engine <name>", "claude takes its key from ANTHROPIC_API_KEY; offline sends nothing")
        .choices(["claude", "offline"])
        .default("claude"),
    )
    .option("--max-cost <usd>", "never spend more than this", amount, 10)
    .option("--model <id>", "the model that writes")
    .option("--small-model <id>", "the model that plans")
    .option("--price <model=in,out>", "a model's price in dollars for a million tokens; may repeat", price)
    .option("--base-url <url>", "where requests go");
}
