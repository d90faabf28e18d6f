/** JSON without lone surrogates: text that was cut in the middle of an emoji makes the API refuse a whole request. */
export function requestJson(value: object): string {
  return JSON.stringify(value, (_name, part: unknown) =>
    typeof part === "string" ? part.replace(/\p{Surrogate}/gu, "\uFFFD") : part,
  );
}
