import * as z from "zod";
import { messageOf } from "../errors";
import { snapshotPath } from "../history/checkpoint-record";
import { blobId } from "../history/repository";
import { sideBySide } from "../side-by-side";
import { fileTime } from "../text/dates";
import { parseJson } from "../text/json";
import { plural } from "../text/plural";
import type { NoteWrite } from "../wiki/note-change";
import type { Wiki } from "../wiki/wiki";
import type { Session } from "./session";

/** Texts by path. Null removes the file. */
export const filesSchema = z.array(z.tuple([z.string(), z.string().nullable()]));
export type Files = z.infer<typeof filesSchema>;

/** Paths are inside the history folder. */
export const commitSchema = z.object({ message: z.string(), time: z.string(), files: filesSchema });
type Commit = z.infer<typeof commitSchema>;

export const unrecordedFolder = (wiki: Wiki): string => `${wiki.logsFolder}/unrecorded`;

/** What the user did to a page since its last snapshot gets a commit of its own, before the plugin touches it. */
export async function commitUserVersions(session: Session, pages: NoteWrite[], time: string): Promise<void> {
  const committed = await session.repository.headBlobIds(pages.map(({ path }) => snapshotPath(path)));
  const edited = await sideBySide(pages, async ({ path, before }): Promise<Files> => {
    const snapshot = snapshotPath(path);
    return before === null || committed.get(snapshot) === (await blobId(before)) ? [] : [[snapshot, before]];
  });
  const files = edited.flat();
  const message = `[InsightMesh edits] ${plural(files.length, "page")} changed by hand or on another device`;
  if (files.length > 0) await commitOrKeep(session, { message, time, files });
}

/**
 * History never fails a run. When git alone fails, the repository still writes the plain files, which the pane reads,
 * and notes their paths in `.pending`. That cannot serve when the folder takes no writes at all, and nothing else
 * would then hold the texts, so the whole commit waits in `.logs` for the next.
 */
export async function commitOrKeep(session: Session, commit: Commit): Promise<void> {
  const { store } = session.wiki;
  const folder = unrecordedFolder(session.wiki);
  const make = ({ files, message, time }: Commit): Promise<void> =>
    session.repository.commit(new Map(files), message, new Date(time));
  const waiting = (await store.list(folder)).files.sort();
  try {
    for (const name of waiting) {
      const missed = parseJson(commitSchema, await store.read(`${folder}/${name}`));
      if (missed) await make(missed);
      await store.remove(`${folder}/${name}`);
    }
    await make(commit);
  } catch (error) {
    await store.write(`${folder}/${fileTime(commit.time)}-${waiting.length}.json`, JSON.stringify(commit));
    session.warn(
      `[provenance] The history could not be written (${messageOf(error)}). The next import makes up for it.`,
    );
  }
}
