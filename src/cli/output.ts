/** The exit code after Ctrl-C. */
export const CANCELLED = 130;

/** Chat text can hold escape sequences, which a terminal would obey. */
const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, "");

/** Prints a command's result on stdout: the data under `--json`, otherwise the text. */
export function printResult(options: { json?: boolean }, data: unknown, text: () => string): void {
  const output = options.json ? JSON.stringify(data, null, 2) : printable(text());
  if (output) for (const part of [output, "\n"]) process.stdout.write(part);
}

/** Prints anything that is not the result. */
export function printNotice(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

export const printWarning = (message: string): void => printNotice(`warning: ${message}`);
