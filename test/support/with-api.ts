import { afterEach, beforeEach } from "vitest";
import { startMockApi, type MockApi } from "./mock-api";

/** A fresh mock API for each test of a file. */
export function useMockApi() {
  const current = {} as { api: MockApi };
  beforeEach(async () => void (current.api = await startMockApi()));
  afterEach(() => current.api.close());
  return current;
}

/** Makes the next draft these operations. `block` is a label such as "b1", and `passages` count from 1. */
export function scriptDraft(api: MockApi, ...operations: object[]) {
  const defaults = { op: "add", block: "n1", section: "", markdown: "", passages: [1] };
  api.script({ agent: "draft", json: { operations: operations.map((operation) => ({ ...defaults, ...operation })) } });
}
