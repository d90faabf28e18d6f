const QUOTES = "“”«»";
const PUNCTUATION = "?!.,:;*_~'’…";
const INNER = String.raw`[^\s<>()[\]"\x60\\|^\u3000-\u303f\uff00-\uff65${QUOTES}]`;
const PARENTHESES = String.raw`\(${INNER}{0,200}\)`;

/** A web address in running text. Punctuation at its end belongs to the sentence. */
export const URL_PATTERN = String.raw`(?:https?:\/\/|www\.)(?:${INNER}|${PARENTHESES}){0,4000}(?:(?![${PUNCTUATION}])${INNER}|${PARENTHESES})`;

/** An inline link to the web. Its groups are the label, the address and any punctuation that ends the address. */
export const LINK_PATTERN = String.raw`\[((?:[^[\]\\\n]|\\.|\[[^[\]\n]{0,100}\]){0,500})\]\( ?<?(?=http)(${URL_PATTERN})([?!.,:;*_~']{0,9})>?(?: "[^"\n]{0,300}")? ?\)`;

export const withoutCommentMarks = (url: string): string => url.replace(/%(?=%)/g, "%25");

/** The one spelling under which an address is listed and asked about. */
export const canonicalUrl = (url: string): string => withoutCommentMarks(url.replace(/^www\./i, "https://$&"));

/** Every web address in a text, its code included, once each and spelled as `allowUrl` is asked about it. */
export function urlsIn(markdown: string): string[] {
  return [...new Set(markdown.match(new RegExp(URL_PATTERN, "gi"))?.map(canonicalUrl))];
}
