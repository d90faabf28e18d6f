// Turns examples/ into demo-vault/ with the offline engine, and installs the built plugin there.
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const EXPORT = "examples/conversations.json";
const VAULT = "demo-vault";
const plugin = join(VAULT, ".obsidian/plugins/insightmesh");

const insightmesh = (...args) =>
  JSON.parse(execFileSync(process.execPath, ["dist/insightmesh.js", ...args, "--json"], { encoding: "utf8" }));

function writeOnce(path, value) {
  if (!existsSync(path)) writeFileSync(path, JSON.stringify(value));
}

mkdirSync(plugin, { recursive: true });
for (const name of ["main.js", "manifest.json", "styles.css"]) copyFileSync(name, join(plugin, name));
writeOnce(join(plugin, "data.json"), { engine: "offline" });
writeOnce(join(VAULT, ".obsidian/community-plugins.json"), ["insightmesh"]);

// A run for each conversation, oldest first, gives the pages a history to look at.
for (const { id } of insightmesh("list", EXPORT).reverse()) {
  insightmesh("batch", EXPORT, "--conversation", id, "--vault", VAULT, "--engine", "offline");
}

const pages = readdirSync(join(VAULT, "InsightMesh")).filter((name) => name.endsWith(".md") && name !== "Index.md");
console.log(`${VAULT}/ is ready, with these pages:

${pages.map((name) => `  ${name}`).join("\n")}

In Obsidian, choose "Open folder as vault", pick ${VAULT}/ and trust its plugin.
Open InsightMesh/Index.md, follow a link, and run the command "InsightMesh: Show provenance".
Without Obsidian: npm run host -- --vault ${VAULT}`);
