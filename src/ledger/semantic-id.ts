import { KIND_PREFIXES, type ItemKind } from "./item";

const BASE_VERBS: Record<string, string> = {
  using: "use",
  building: "build",
  writing: "write",
  creating: "create",
  implementing: "implement",
  adding: "add",
  running: "run",
  making: "make",
  sending: "send",
  storing: "store",
  switching: "switch",
  changing: "change",
  replacing: "replace",
  removing: "remove",
  updating: "update",
};
const INFLECTED = new RegExp(`\\b(?:${Object.keys(BASE_VERBS).join("|")})\\b`, "g");

const DROPPED = new Set(
  `the a an is are was were be been being to for of in on at by with from and or but not no so if then than that this
  it its we our they their will would should could can may might do does did has have had`.split(/\s+/),
);

/** DeltaMind's recipe. It drops "not", so an equal id never proves that two items say the same. */
export function semanticId(kind: ItemKind, summary: string): string {
  const words = summary
    .toLowerCase()
    .replace(INFLECTED, (verb) => BASE_VERBS[verb] ?? verb)
    .split(/\s+/)
    .filter((word) => word && !DROPPED.has(word));
  return `${KIND_PREFIXES[kind]}-${fnv1a(words.sort().join(" ")).toString(16).padStart(8, "0")}`;
}

/** Over UTF-16 code units, where the published packages hash UTF-8 bytes. */
function fnv1a(text: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash >>> 0;
}
