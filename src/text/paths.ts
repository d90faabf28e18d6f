export const fileNameOf = (path: string): string => path.split(/[\\/]/).at(-1) ?? "";

/** The file's name without folder or extension. */
export const stemOf = (path: string): string => fileNameOf(path).replace(/(.)\.[^.]*$/, "$1");

export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));
