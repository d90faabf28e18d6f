import { type Change, pack, type Reply, unpack } from "../protocol";

type Answer = Reply & { body: Uint8Array };

const socket = new WebSocket(`ws://${location.host}/${location.search}`);
socket.binaryType = "arraybuffer";
const waiting = new Map<number, (answer: Answer) => void>();
let lastId = 0;

export const connected = new Promise((resolve) => (socket.onopen = resolve));

const { promise: changeListener, resolve: release } = Promise.withResolvers<(changes: Change[]) => void>();

/** Changes that other programs made before this call are kept for it. */
export const onOutsideChanges = (listener: (changes: Change[]) => void) => release(listener);

socket.onmessage = ({ data }) => {
  const { head, body } = unpack<Reply>(new Uint8Array(data));
  if (!head.id) return void changeListener.then((listener) => listener(head.changes!));
  waiting.get(head.id)?.({ ...head, body });
  waiting.delete(head.id);
};

/** Never settles once the server has killed the app. */
export async function call(op: string, args: unknown[], body?: Uint8Array) {
  const id = ++lastId;
  if (socket.readyState === socket.OPEN) socket.send(pack({ id, op, args }, body));
  const answer = await new Promise<Answer>((resolve) => waiting.set(id, resolve));
  if (answer.error) throw Object.assign(new Error(), answer.error);
  return answer;
}

export const encode = (text: string) => new TextEncoder().encode(text);
export const decode = (bytes: Uint8Array) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
