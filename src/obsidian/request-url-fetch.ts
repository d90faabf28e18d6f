import { requestUrl } from "obsidian";

/** `fetch` over `requestUrl`, which is free of CORS. It gives whole bodies, and a cancel only abandons the call. */
export function requestUrlFetch(input: RequestInfo | URL, init: RequestInit = {}): Promise<Response> {
  const { signal, method, body } = init;
  return new Promise((resolve, reject) => {
    const abandon = (): void => reject(new DOMException("The request was abandoned.", "AbortError"));
    if (signal?.aborted) return abandon();
    signal?.addEventListener("abort", abandon);
    requestUrl({
      url: new Request(input).url,
      method,
      headers: Object.fromEntries(new Headers(init.headers)),
      body: typeof body === "string" ? body : undefined,
      throw: false,
    })
      .then(({ status, headers, arrayBuffer }) => {
        resolve(new Response(arrayBuffer.byteLength > 0 ? arrayBuffer : null, { status, headers }));
      })
      .catch(reject)
      .finally(() => signal?.removeEventListener("abort", abandon));
  });
}
