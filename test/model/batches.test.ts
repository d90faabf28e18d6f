import { expect, it, vi } from "vitest";
import { forgetReplies } from "../../src/model/replies";
import { LEAVE } from "../../src/model/stop";
import { pages, rig } from "../agents/claude/rig";

type Rig = Awaited<ReturnType<typeof rig>>;

const draftAll = ({ engine }: ReturnType<Rig["run"]>, count: number) =>
  Promise.all(pages(count).map((one) => engine.draft(one)));

/** Starts a batch of four, of which two finish, and then aborts. */
async function interrupted(reason?: string) {
  const setup = await rig({ batchProgress: 0.5 });
  const first = setup.run({ batchApi: true });
  const job = draftAll(first, 4);
  await vi.waitFor(() => expect(setup.api.batches).toHaveLength(1), 10_000);
  first.controller.abort(reason);
  await expect(job).rejects.toMatchObject({ reason: "cancelled" });
  setup.api.settings.batchProgress = 1;
  return setup;
}

it("sends drafts that start together as one batch, at half the price, by the way that needs no CORS", async () => {
  const { api, run, files } = await rig();
  const batched = run({ batchApi: true, fetch: () => Promise.reject(new TypeError("CORS")), fallbackFetch: fetch });
  const answers = await draftAll(batched, 3);
  expect(api.batches.map((batch) => batch.requests.length)).toEqual([3]);
  const live = run({ fresh: "live" });
  expect((await draftAll(live, 3)).map(({ value }) => value)).toEqual(answers.map(({ value }) => value));
  expect(batched.client.spentUsd).toBeCloseTo(live.client.spentUsd / 2, 9);
  expect(files().filter((file) => file.includes("batches"))).toEqual([]);
});

it("retries only the errored, expired and invalid requests", async () => {
  const { api, run } = await rig();
  api.script({ fault: "serverError" }, { fault: "expired" }, { text: "Invalid." });
  await draftAll(run({ batchApi: true }), 6);
  expect([api.batches.length, api.calls.filter((call) => !call.batchId).length]).toEqual([1, 3]);
});

it("leaves a batch running on the way out, and later runs collect it in any portions without paying again", async () => {
  const { api, run } = await interrupted(LEAVE);
  expect(api.batches[0].cancelled).toBe(false);
  const second = run({ batchApi: true });
  await draftAll(second, 1);
  await draftAll(run(), 4);
  expect([api.batches.length, api.calls.length]).toEqual([1, 4]);
  expect(second.client.spentUsd).toBeCloseTo(api.costUsd, 9);
});

it("cancels the batch on a cancel, and keeps what was finished", async () => {
  const { api, run } = await interrupted();
  expect(api.batches[0].cancelled).toBe(true);
  await draftAll(run({ batchApi: true }), 4);
  expect(api.batches.map((batch) => batch.requests.length)).toEqual([4, 2]);
  expect(api.calls).toHaveLength(4);
});

it.each([{ id: "gone" }, { archived: true }])("asks again when the batch is %j", async (fate) => {
  const { api, run } = await interrupted(LEAVE);
  Object.assign(api.batches[0], fate);
  await draftAll(run({ batchApi: true }), 4);
  expect(api.batches.map((batch) => batch.requests.length)).toEqual([4, 4]);
});

it("does not collect the draft of a conversation that was withdrawn meanwhile", async () => {
  const { run, store, files } = await interrupted(LEAVE);
  await forgetReplies(store, ".logs", "chat3");
  await draftAll(run({ batchApi: true }), 1);
  expect(files()).toHaveLength(3);
});

it("sends no more at a time than the cap could pay for at worst", async () => {
  const { api, run } = await rig();
  await draftAll(run({ batchApi: true, maxCostUsd: 0.06 }), 5);
  expect(api.batches.map((batch) => batch.requests.length)).toEqual([3, 2]);
});

it("splits what is too large for one upload, and still waits only once", async () => {
  const { api, run } = await rig({ batchProgress: 0 });
  const { client, notices } = run();
  const call = {
    agent: "large",
    model: "small" as const,
    system: "Read.",
    maxTokens: 99,
    conversationIds: [],
    batch: true,
  };
  const replies = Promise.all(
    [..."abcde"].map((letter) =>
      client.converse({ ...call, messages: [{ role: "user", content: letter.repeat(2e6) }] }),
    ),
  );
  await vi.waitFor(() => expect(api.batches.map((batch) => batch.requests.length)).toEqual([3, 2]), 10_000);
  api.settings.batchProgress = 1;
  expect(await replies).toHaveLength(5);
  expect(api.calls).toHaveLength(5);
  // Only after the second upload is it safe to leave.
  const sending = "Sending a batch of 5 requests.";
  expect(notices).toEqual([sending, sending, expect.stringMatching(/^Waiting for a batch of 5 .* can close/)]);
});

it("cancels the batch of a run that is given up, and no other", async () => {
  const { api, run } = await interrupted(LEAVE);
  await run().client.cancelBatches(["another"]);
  expect(api.batches[0].cancelled).toBe(false);
  await run().client.cancelBatches(["chat1"]);
  expect(api.batches[0].cancelled).toBe(true);
});

it.each([
  ["was taken", true],
  ["never arrived", false],
])("pays once for an upload that seemed to fail and %s", async (_name, arrives) => {
  const { api, run } = await rig();
  await draftAll(run({ batchApi: true, fresh: "earlier, and as large" }), 3);
  let uploads = 0;
  const breaking: typeof fetch = async (url, init) => {
    if (init?.method !== "POST" || ++uploads > 1) return fetch(url, init);
    if (arrives) await fetch(url, init);
    throw new TypeError("fetch failed");
  };
  const second = run({ batchApi: true, fetch: breaking });
  await draftAll(second, 3);
  expect([api.batches.length, api.calls.length]).toEqual([2, 6]);
  expect(second.client.spentUsd).toBeCloseTo(api.costUsd / 2, 9);
});

it("goes on counting a batch against the cap when its results cannot be had", async () => {
  const { api, run } = await rig({ draftTokens: 3000 });
  const refusing: typeof fetch = async (url, init) =>
    String(url).endsWith("/results") ? Response.json({}, { status: 400 }) : fetch(url, init);
  const { engine } = run({ batchApi: true, maxCostUsd: 0.06, fetch: refusing });
  await Promise.allSettled(pages(9).map((one) => engine.draft(one)));
  expect(api.costUsd).toBeGreaterThan(0);
  expect(api.costUsd).toBeLessThanOrEqual(0.06);
});
