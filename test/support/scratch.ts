import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const REPOSITORY = join(__dirname, "../..");

let root = process.env.INSIGHTMESH_SCRATCH;

/** The run's scratch folder. The test runner provides one; a benchmark or script gets its own. */
export function scratchRoot() {
  if (!root) {
    const own = (root = mkdtempSync(join(tmpdir(), "insightmesh-")));
    process.on("exit", () => rmSync(own, { recursive: true, force: true }));
  }
  return root;
}

/** A new empty folder that is removed after the run. */
export function scratchFolder() {
  return mkdtempSync(join(scratchRoot(), "t-"));
}
