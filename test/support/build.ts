import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY, scratchFolder, scratchRoot } from "./scratch";

/** Builds one target from the present source, once a run, and gives the folder that holds it. */
function built(target: "plugin" | "bin") {
  const folder = join(scratchRoot(), target);
  if (existsSync(folder)) return folder;
  const draft = scratchFolder();
  execFileSync(process.execPath, [join(REPOSITORY, "esbuild.config.mjs"), "--only", target, "--out", draft]);
  for (const name of ["manifest.json", "styles.css"]) copyFileSync(join(REPOSITORY, name), join(draft, name));
  try {
    renameSync(draft, folder);
  } catch (error) {
    // Another worker finished the same build first.
    if (!existsSync(folder)) throw error;
  }
  return folder;
}

/** The folder with main.js, manifest.json and styles.css. */
export const builtPlugin = () => built("plugin");
export const builtBin = () => join(built("bin"), "dist/insightmesh.js");
