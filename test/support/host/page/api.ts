// What `require("obsidian")` gives.
export { getFrontMatterInfo, parseYaml } from "../metadata";
export { normalizePath } from "../protocol";
export { CapacitorAdapter, FileSystemAdapter } from "./adapter";
export { App } from "./app";
export * from "./controls";
export { Editor } from "./editor";
export { Component, Events } from "./events";
export { FileManager } from "./file-manager";
export {
  apiVersion,
  debounce,
  getIcon,
  getLanguage,
  getLinkpath,
  parseLinktext,
  Platform,
  renderMatches,
  requestUrl,
  requireApiVersion,
  sanitizeHTMLToDom,
  setIcon,
  setTooltip,
  stringifyYaml,
} from "./functions";
export { Keymap, Scope } from "./keymap";
export { WorkspaceLeaf } from "./leaf";
export { MarkdownRenderChild, MarkdownRenderer } from "./markdown";
export * from "./markdown-view";
export * from "./menu";
export { MetadataCache } from "./metadata-cache";
export * from "./modals";
export { Plugin } from "./plugin";
export * from "./secrets";
export * from "./setting";
export * from "./setting-tab";
export * from "./vault";
export { ItemView, View } from "./views";
export { Workspace } from "./workspace";
