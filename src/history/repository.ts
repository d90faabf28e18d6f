import type { Store } from "../store";

export async function blobId(text: string): Promise<string> {
  const git = await import("isomorphic-git");
  return (await git.hashBlob({ object: new TextEncoder().encode(text) })).oid;
}

export class Repository {
  constructor(
    private readonly store: Store,
    private readonly folder: string,
    readonly warn: (message: string) => void,
  ) {}

  readBlob(_id: string): Promise<string | null> {
    return Promise.resolve(null);
  }

  async headBlobId(path: string): Promise<string | null> {
    const text = await this.store.read(`${this.folder}/${path}`);
    return text === null ? null : blobId(text);
  }

  readAtCommit(_tag: string, _path: string): Promise<string | null> {
    return Promise.resolve(null);
  }

  async commit(changes: Map<string, string | null>, _message: string, _time: Date): Promise<void> {
    for (const [path, text] of changes) {
      const file = `${this.folder}/${path}`;
      await (text === null ? this.store.remove(file) : this.store.write(file, text));
    }
  }
}
