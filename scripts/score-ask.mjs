// Asks the offline engine each question, in a vault made from ikat-2023.json, and looks at the first three citations.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";

const NEEDED_SHARE = 0.9;

const { values, positionals } = parseArgs({ options: { questions: { type: "string" } }, allowPositionals: true });
const [vault, program, ...baseArgs] = positionals;
if (!program) {
  console.error("usage: score-ask.mjs <vault> [--questions <file>] -- <cli command…>");
  process.exit(2);
}

const file = values.questions ?? new URL("../test/fixtures/ask-questions.json", import.meta.url);
const { questions } = JSON.parse(readFileSync(file, "utf8"));
const places = questions.map(({ conversation, question }) => {
  const args = [...baseArgs, "ask", question, "--vault", vault, "--engine", "offline", "--json"];
  const cited = JSON.parse(execFileSync(program, args))
    .citations.slice(0, 3)
    .map((one) => one.conversation_id);
  if (!cited.includes(conversation)) console.log(`missed ${conversation}: ${question} (cited: ${cited.join(" ")})`);
  return cited.indexOf(conversation);
});

const [first, inThree] = [1, 3].map((depth) => places.filter((place) => place >= 0 && place < depth).length);
console.log(
  `Of ${questions.length} model-labelled questions: ${inThree} right in the first three citations, ${first} in the first.`,
);
if (inThree < NEEDED_SHARE * questions.length) process.exitCode = 1;
