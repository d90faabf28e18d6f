import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** One scratch folder for the whole test run: builds, vaults and exports go there. */
export default function setup() {
  const scratch = mkdtempSync(join(tmpdir(), "insightmesh-test-"));
  process.env.INSIGHTMESH_SCRATCH = scratch;
  return () => rmSync(scratch, { recursive: true, force: true });
}
