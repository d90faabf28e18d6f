import { Command, InvalidArgumentError } from "commander";
import { startMockApi } from "./index";

function number(value: string) {
  if (!(Number(value) >= 0)) throw new InvalidArgumentError("Give a number that is not negative.");
  return Number(value);
}

const options = new Command("mock-api")
  .description("Serves a mock of Anthropic's Messages API on loopback, and prints its URL.")
  .option("--port <port>", "a free one unless told", number)
  .option("--first-token-ms <ms>", "the wait before a reply begins", number)
  .option("--tokens-per-second <count>", "the pace of a reply", number)
  .option("--topic-count <count>", "topics in each plan", number)
  .option("--draft-tokens <count>", "output tokens of each draft", number)
  .option("--parrot", "repeat the chat word for word")
  .parse()
  .opts();

startMockApi(options).then(
  (api) => console.log(api.url),
  (error: Error) => {
    console.error(`The mock API could not start: ${error.message}`);
    process.exitCode = 1;
  },
);
