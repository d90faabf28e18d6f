import type * as api from "obsidian";
import { call } from "./bridge";
import { extendWindow } from "./dom";
import { keymap } from "./keymap";
import { recordLeaks } from "./leaks";

/** The addresses that Obsidian would have handed to the system's browser. */
export const openedLinks: string[] = [];

export function prepareWindow(win: typeof window, baseScope: () => api.Scope) {
  extendWindow(win);
  recordLeaks(win);
  keymap.listen(win, baseScope);
  win.addEventListener("securitypolicyviolation", ({ blockedURI }) => void call("blocked", [blockedURI]));
  win.open = (url) => (openedLinks.push(String(url)), null);
  for (const type of ["click", "auxclick"])
    win.addEventListener(type, (event) => {
      const href = (event.target as Element).closest?.("a[href]")?.getAttr("href");
      if (typeof href !== "string" || event.defaultPrevented) return;
      event.preventDefault();
      if (/^[a-z]+:/i.test(href)) win.open(href);
    });
}
