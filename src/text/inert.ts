export function inertMarkdown(markdown: string, options: { allowUrl?(url: string): boolean } = {}): string {
  const allowed = markdown.replace(/https?:\/\/[^\s)]+/g, (url) => (options.allowUrl?.(url) === false ? "" : url));
  return allowed.replaceAll("\r", "").replaceAll("<", "&lt;").replace(/\\?\[/g, "\\[").trim();
}

export const inertLine = (text: string): string => inertMarkdown(text.replace(/\s+/g, " "));

export const linkLabel = (text: string): string => text.replace(/[[\]|<%\s]+/g, " ").trim();

export const plainText = (markdown: string): string => markdown.replaceAll("&lt;", "<").replace(/\\([^\w\s])/g, "$1");

export const urlsIn = (markdown: string): string[] => markdown.match(/https?:\/\/[^\s)]+/g) ?? [];
