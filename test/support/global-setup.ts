import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** One scratch folder for the whole test run: builds, vaults and exports go there. */
export default function setup() {
  const scratch = mkdtempSync(join(tmpdir(), "insightmesh-test-"));
  process.env.INSIGHTMESH_SCRATCH = scratch;
  // Removing it takes seconds, during which Vitest must be free to see its last worker end.
  return () => rm(scratch, { recursive: true, force: true });
}
