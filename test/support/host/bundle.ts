import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { REPOSITORY } from "../scratch";

/** Each class in obsidian.d.ts with its members, less the optional ones. */
function declaredMembers() {
  const types = readFileSync(join(REPOSITORY, "node_modules/obsidian/obsidian.d.ts"), "utf8");
  const classes = [...types.matchAll(/^export (?:abstract )?class (\w+)[^]*?^}/gm)];
  const members = (body: string) =>
    body.match(/(?<=^ {4}(?:protected |abstract |get )?)(?:static )?\w+(?=[(<:])/gm) ?? [];
  return Object.fromEntries(classes.map(([body, name]) => [name, members(body)]));
}

let built: { script: string; styles: string } | undefined;

/** The host's own script and styles, built once a process. */
export function hostBundle() {
  const bundle = (entry: string) =>
    buildSync({
      entryPoints: [join(__dirname, entry)],
      bundle: true,
      write: false,
      target: "es2022",
      define: { DECLARED_MEMBERS: JSON.stringify(declaredMembers()) },
    }).outputFiles[0]!.text;
  return (built ??= { script: bundle("page/main.ts"), styles: bundle("style/app.css") });
}
