// The free functions and constants of the `obsidian` module.
import DOMPurify from "dompurify";
import { dump } from "js-yaml";
import { createElement, icons } from "lucide";
import type * as api from "obsidian";
import { call, decode, encode } from "./bridge";
import { unimplemented } from "./declared";

type Api = typeof api;

const mobile = new URLSearchParams(location.search).has("mobile");

export const Platform: Api["Platform"] = {
  isDesktop: !mobile,
  isDesktopApp: !mobile,
  isLinux: !mobile,
  isMobile: mobile,
  isMobileApp: mobile,
  isAndroidApp: mobile,
  isPhone: mobile,
  isIosApp: false,
  isTablet: false,
  isMacOS: false,
  isWin: false,
  isSafari: false,
  resourcePathPrefix: "app://host/",
};

export const apiVersion = "1.13.2";
export const requireApiVersion: Api["requireApiVersion"] = (version) =>
  version.localeCompare(apiVersion, "en", { numeric: true }) <= 0;
export const getLanguage: Api["getLanguage"] = () => "en";
export const stringifyYaml: Api["stringifyYaml"] = (value) => dump(value, { lineWidth: -1 });
export const getLinkpath: Api["getLinkpath"] = (linktext) => parseLinktext(linktext).path;

export const parseLinktext: Api["parseLinktext"] = (linktext) => {
  const [path = "", subpath = ""] = linktext.split(/(#.*)/);
  return { path, subpath };
};

export const sanitizeHTMLToDom: Api["sanitizeHTMLToDom"] = (html) =>
  document.importNode(DOMPurify.sanitize(html, { RETURN_DOM_FRAGMENT: true, FORBID_TAGS: ["style"] })!, true);

export const getIcon: Api["getIcon"] = (id) => {
  const name = id.replace(/^lucide-/, "");
  const shape = icons[name.replace(/(?:^|-)(\w)/g, (_, letter) => letter.toUpperCase()) as keyof typeof icons];
  return shape ? (createElement(shape, { class: `svg-icon lucide-${name}` }) as SVGSVGElement) : null;
};

export const setIcon: Api["setIcon"] = (parent, id) =>
  parent.replaceChildren(getIcon(id) ?? unimplemented(`the icon "${id}"`));

export const setTooltip: Api["setTooltip"] = (el, tooltip) => el.setAttr("aria-label", tooltip);

export function debounce<T extends unknown[], V>(callback: (...args: T) => V, timeout = 0, resetTimer = false) {
  let timer: number | undefined;
  let latest: T;
  const debounced = (...args: T) => {
    latest = args;
    if (resetTimer) debounced.cancel();
    timer ??= window.setTimeout(debounced.run, timeout);
    return debounced;
  };
  debounced.cancel = () => {
    window.clearTimeout(timer);
    timer = undefined;
    return debounced;
  };
  debounced.run = () => {
    if (timer === undefined) return;
    debounced.cancel();
    return callback(...latest);
  };
  return debounced satisfies api.Debouncer<T, V>;
}

async function send({ url, method, contentType, body, headers, throw: throws = true }: api.RequestUrlParam) {
  const init = { method, headers: { ...(contentType && { "content-type": contentType }), ...headers } };
  const answer = await call(
    "request",
    [url, init],
    typeof body === "string" ? encode(body) : body && new Uint8Array(body),
  );
  const head = answer.value as Pick<api.RequestUrlResponse, "status" | "headers">;
  if (throws && head.status >= 400) throw Object.assign(new Error(`Request failed, status ${head.status}`), head);
  return {
    ...head,
    arrayBuffer: answer.body.slice().buffer,
    text: decode(answer.body),
    get json(): unknown {
      return JSON.parse(this.text);
    },
  };
}

export const requestUrl: Api["requestUrl"] = (request) => {
  const response = send(typeof request === "string" ? { url: request } : request);
  for (const part of ["arrayBuffer", "json", "text"] as const)
    Object.defineProperty(response, part, { get: () => response.then((whole) => whole[part]) });
  return response as api.RequestUrlResponsePromise;
};

/** An icon that the host's own chrome uses as a button. */
export function iconButton(parent: HTMLElement, icon: string, label: string, onClick: (event: MouseEvent) => unknown) {
  const el = parent.createDiv({ cls: "clickable-icon", attr: { "aria-label": label } });
  setIcon(el, icon);
  el.onclick = (event) => void onClick(event);
  return el;
}

export function renderMatches(el: HTMLElement | DocumentFragment, text: string, matches: [number, number][] | null) {
  let done = 0;
  for (const [start, end] of matches ?? []) {
    el.append(text.slice(done, start));
    el.createSpan({ cls: "suggestion-highlight", text: text.slice(start, (done = end)) });
  }
  el.append(text.slice(done));
}
