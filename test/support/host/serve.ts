import { statSync } from "node:fs";
import { Command } from "commander";
import { messageOf } from "../../../src/errors";
import { builtPlugin } from "../build";
import { HostServer } from "./server";

const program = new Command("npm run host --")
  .description("Serves the test host over a folder. Add ?mobile or ?theme=dark to its URL for those profiles.")
  .requiredOption("--vault <dir>", "the folder to open")
  .option("--port <port>", "the port on loopback", "0")
  .option("--installed", "load the plugin from the vault's config folder instead of building it")
  .parse();

async function serve({ vault, port, installed }: { vault: string; port: string; installed?: boolean }) {
  if (!statSync(vault, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${vault} is not a folder.`);
  const server = new HostServer({ vault, port: Number(port), plugin: installed ? "installed" : builtPlugin() });
  console.log((await server.listen()).url);
}

// Exiting by hand lets the scratch folder be removed.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit());
serve(program.opts()).catch((error) => program.error(messageOf(error)));
