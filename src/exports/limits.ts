import { UserError } from "../errors";

const MB = 2 ** 20;
const GB = 2 ** 30;

/** Each is far above any real export. docs/exports.md states them. */
export const LIMITS = {
  jsonBytes: { most: 16 * GB, words: "16 GB of conversation data" },
  innerZipBytes: { most: 64 * GB, words: "64 GB of zips inside a zip" },
  conversationBytes: { most: 256 * MB, words: "256 MB in one conversation" },
  jsonDepth: { most: 1000, words: "1,000 levels of nested JSON" },
  zipDepth: { most: 4, words: "4 levels of nested zips" },
  zips: { most: 1000, words: "1,000 zips" },
};

export function enforce(limit: { most: number; words: string }, amount: number, name: string): void {
  if (amount <= limit.most) return;
  throw new UserError(`${name} is past the limit of ${limit.words}. Check that it is a ChatGPT or Claude.ai export.`);
}
