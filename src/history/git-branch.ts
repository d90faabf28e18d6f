import type { Store } from "../store";
import { DamageError, isObjectId } from "./git-objects";

/** A second copy of the branch's commit id. It is written first, so a crash cannot tear both. */
const SPARE_REF = "insightmesh-head";

const NEW_BRANCH = "refs/heads/master";

const NEW_FILES = {
  [SPARE_REF]: "",
  config: "[core]\n\trepositoryformatversion = 0\n\tfilemode = false\n\tbare = false\n\tautocrlf = false\n",
  "info/exclude": "/.*\n",
  HEAD: `ref: ${NEW_BRANCH}\n`,
};

interface Tip {
  ref: string;
  /** Null before the first commit. */
  commit: string | null;
  /** False when the ref is torn or gone, and the spare copy stood in. */
  isIntact: boolean;
  /** False when another program, or a commit that was cut short, came last. */
  isOurs: boolean;
}

/** The checked-out branch. isomorphic-git takes a torn ref for a missing one, which would orphan the history. */
export class GitBranch {
  constructor(
    private readonly store: Store,
    private readonly gitdir: string,
  ) {}

  async tip(): Promise<Tip> {
    if ((await this.store.stat(this.gitdir))?.isFolder === false) throw new DamageError("it is not a folder");
    const head = (await this.read("HEAD")) ?? "";
    if (isObjectId(head)) throw new Error("an old commit is checked out there; check out the branch again");
    const named = /^ref: (refs\/heads\/(?!.*\.\.)\S+)$/.exec(head)?.[1];
    const ref = named ?? NEW_BRANCH;
    const stated = (await this.read(ref)) ?? (await this.readPacked(ref));
    const spare = await this.read(SPARE_REF);

    const commit = [stated, spare].find(isObjectId);
    if (commit && named) return { ref, commit, isIntact: commit === stated, isOurs: commit === spare };
    const isUnborn = !commit && stated === null && (spare !== null || !(await this.hasObjects()));
    if (isUnborn) return { ref: NEW_BRANCH, commit: null, isIntact: false, isOurs: false };
    throw new DamageError(`${named ?? "HEAD"} cannot be read`);
  }

  /** Makes a new or half-made repository whole, or mends its ref. */
  async mend({ ref, commit }: Tip): Promise<void> {
    const files = commit ? { [ref]: `${commit}\n` } : NEW_FILES;
    for (const [name, text] of Object.entries(files)) await this.store.write(`${this.gitdir}/${name}`, text);
  }

  async advance({ ref }: Tip, commit: string): Promise<void> {
    for (const name of [SPARE_REF, ref]) await this.store.write(`${this.gitdir}/${name}`, `${commit}\n`);
  }

  private async read(name: string): Promise<string | null> {
    return (await this.store.read(`${this.gitdir}/${name}`))?.trim() ?? null;
  }

  private async readPacked(ref: string): Promise<string | null> {
    const lines = (await this.read("packed-refs"))?.split("\n");
    return lines?.find((line) => line.endsWith(` ${ref}`))?.split(" ")[0] ?? null;
  }

  private async hasObjects(): Promise<boolean> {
    const { folders } = await this.store.list(`${this.gitdir}/objects`);
    const packs = await this.store.list(`${this.gitdir}/objects/pack`);
    return packs.files.length > 0 || folders.some((name) => name.length === 2);
  }
}
