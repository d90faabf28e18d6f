import { checkWiki, fixWiki } from "../../src/pipeline/check/check";
import { mergePages } from "../../src/pipeline/check/merge";
import type { Store } from "../../src/store";
import { Wiki } from "../../src/wiki/wiki";
import { chat, march, tyres } from "./chats";
import { CONTROLS, TestVault } from "./vault";

export const RYE = "InsightMesh/Rye starter.md";
export const RYE_SOURCE = "InsightMesh/Sources/2026-03-14 Rye starter.md";
export const TYRES = "InsightMesh/Gravel tyres.md";

export const check = async (vault: TestVault) => checkWiki(await Wiki.open(vault.store));
export const fix = async (vault: TestVault) => fixWiki(await Wiki.open(vault.store), CONTROLS);
export const merge = async (vault: TestVault, kept: string, other: string, store: Store = vault.store) =>
  mergePages(await Wiki.open(store), kept, other, CONTROLS);

/** Every finding but the orphans, which any small wiki has. */
export const findings = async (vault: TestVault) =>
  (await check(vault)).findings.filter(({ kind }) => kind !== "orphan");

/** Renames a note as a file manager does, which rewrites no link. */
export function renameOutside(vault: TestVault, from: string, to: string) {
  vault.write(to, vault.read(from));
  vault.remove(from);
}

export async function twoPages() {
  const vault = new TestVault();
  await vault.import([march(), tyres()]);
  return vault;
}

export const RYE_AGAIN = "InsightMesh/Rye starter 2.md";

/** Two devices each imported a chat on one subject, and a sync brought their pages together. */
export async function withDuplicate() {
  const [vault, other] = [await twoPages(), new TestVault()];
  await other.import([
    chat(
      "july",
      "Rye starter",
      [
        [
          "How often should I feed the rye starter?",
          "Feed the rye starter twice a day until it doubles within six hours.",
        ],
        [
          "Which water suits a rye starter?",
          "Chlorinated water slows a rye starter, so let the water stand overnight.",
        ],
      ],
      "2026-07-01",
    ),
  ]);
  vault.write(RYE_AGAIN, other.read(RYE));
  for (const path of other.notes().filter((note) => note.includes("/Sources/"))) vault.write(path, other.read(path));
  await fix(vault);
  return vault;
}
