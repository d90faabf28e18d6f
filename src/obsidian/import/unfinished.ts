import type { App } from "obsidian";

const KEY = "insightmesh-unfinished-import";

/** Kept on the device, so that a start with nothing to resume reads nothing from the vault. */
export const mayBeUnfinished = (app: App): boolean => app.loadLocalStorage(KEY) !== null;

export const markUnfinished = (app: App, unfinished: boolean): void => app.saveLocalStorage(KEY, unfinished || null);
