// Twenty exchanges into three pages, with a mock that is as slow as a model.
import { readFileSync } from "node:fs";
import { chat, exportFile, type Pair } from "../test/support/chats";
import { startMockApi } from "../test/support/mock-api";
import { scratchFolder } from "../test/support/scratch";
import { largeVault } from "./large-vault";
import { importThroughModal, inHost } from "./plugin";
import { copyOf, makeExport, measureBin, report } from "./support";

const REPLIES = { topicCount: 3, draftTokens: 1000 };
const SLOW = { firstTokenMs: 1000, tokensPerSecond: 60 };

/** One conversation that is made of three, each on a subject of its own. */
function threeSubjects() {
  const parts: { chat_messages: { sender: string; text: string }[] }[] = JSON.parse(
    readFileSync(makeExport("claude", 3, "--exchanges=7", "--fixed", "--topics=5000").path, "utf8"),
  );
  const pairs = parts.flatMap(({ chat_messages }) =>
    chat_messages.flatMap(({ sender, text }, place): Pair[] =>
      sender === "human" ? [[text, chat_messages[place + 1]?.text ?? ""]] : [],
    ),
  );
  return exportFile([chat("three", "Three subjects", pairs.slice(0, 20))]);
}

export async function latency() {
  const path = threeSubjects();
  const large = await largeVault();
  for (const through of ["bin", "plugin"]) {
    const time = async (vault: string, pace: object) => {
      const api = await startMockApi({ ...REPLIES, ...pace });
      const { ms } = await (through === "bin"
        ? measureBin("batch", path, "--all", "--vault", vault, "--base-url", api.url)
        : inHost({ vault, api }, (host) => importThroughModal(host, path)));
      await api.close();
      if (api.callsOf("draft").length !== REPLIES.topicCount) throw new Error("The run did not draft three pages.");
      return ms;
    };
    const ms = await time(scratchFolder(), SLOW);
    report(`${through}: into an empty vault`, ms / 1000, " s", 26);
    report(
      `${through}: own time, which is the same run with no delay`,
      (100 * (await time(scratchFolder(), {}))) / ms,
      "%",
      5,
    );
    report(`${through}: into 10,000 pages, against empty`, (await time(copyOf(large), SLOW)) / ms, "×", 1.1);
  }
}
