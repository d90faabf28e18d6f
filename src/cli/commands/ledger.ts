import { Command, InvalidArgumentError, Option } from "commander";

// Spelled out here because the schemas that also list them would load zod at start-up.
const KINDS = `goal decision constraint task fact hypothesis
  preference rejected_option open_question dependency risk artifact`.split(/\s+/);
const CONFIDENCES = ["low", "medium", "high", "certain"];

type Actions = typeof import("../ledger/actions");
type OptionsOf<Name extends keyof Actions> = Parameters<Actions[Name]>[0];
const actions = (): Promise<Actions> => import("../ledger/actions");

function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("Give a whole number, 0 or more.");
  return Number(text);
}

function ledgerCommand(name: string, description: string): Command {
  return new Command(name)
    .description(description)
    .option("--vault <folder>", "read this vault's ledger, not the nearest .deltamind/")
    .option("--conversation <id>", "one conversation of the vault, not all of them")
    .option("--json", "print JSON");
}

export const ledgerCommands = [
  ledgerCommand("inspect", "show the ledger's goals, decisions, constraints and tasks")
    .addOption(new Option("--kind <kind>", "only items of this kind, in every status").choices(KINDS))
    .action(async (options: OptionsOf<"inspect">) => (await actions()).inspect(options)),

  ledgerCommand("export", "print the ledger's working set, to paste into a new chat")
    .option("--max-chars <n>", "the most characters to print (default: 4000)", wholeNumber)
    .addOption(new Option("--for <format>", "print an index for another tool").choices(["ai-loadout"]))
    .option("--out <folder>", "with --for: also write the index and the files that it names")
    .action(async (options: OptionsOf<"exportLedger">) => (await actions()).exportLedger(options)),

  ledgerCommand("changed", "list the ledger items that changed since some point")
    .requiredOption("--since <point>", "a time (2026-03-11), a sequence number (5) or a turn (t-12)")
    .action(async (options: OptionsOf<"changed">) => (await actions()).changed(options)),

  ledgerCommand("explain", "show how a ledger item came to be as it is")
    .argument("<item-id>", "an id from inspect")
    .action(async (id: string, options: OptionsOf<"resume">) => (await actions()).explainItem(id, options)),

  ledgerCommand("replay", "walk the ledger's provenance log")
    .option("--since <seq>", "only events from this sequence number on", wholeNumber)
    .addOption(new Option("--type <type>", "only events of this type").choices(["accepted", "rejected", "checkpoint"]))
    .action(async (options: OptionsOf<"replayLog">) => (await actions()).replayLog(options)),

  ledgerCommand("suggest-memory", "print memory files for the ledger items worth keeping")
    .addOption(new Option("--min-confidence <level>", "leave out the less sure").choices(CONFIDENCES).default("high"))
    .option("--include-superseded", "also suggest retiring what was superseded")
    .action(async (options: OptionsOf<"suggest">) => (await actions()).suggest(options)),

  ledgerCommand("save", "start a .deltamind/ folder, or fill it from a vault or a pipe")
    .addOption(new Option("--from-stdin", "read a snapshot from stdin").conflicts("vault"))
    .action(async (options: OptionsOf<"save">) => (await actions()).save(options)),

  ledgerCommand("resume", "load the ledger and show its counts").action(async (options: OptionsOf<"resume">) =>
    (await actions()).resume(options),
  ),
];
