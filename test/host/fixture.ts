import { buildSync } from "esbuild";
import { join } from "node:path";
import { type HostOptions, openHost, writeFiles } from "../support/browser";
import { scratchFolder } from "../support/scratch";

const MANIFEST = { id: "fixture", name: "Fixture", version: "1.0.0", minAppVersion: "1.13.2" };

/** The three files of a small plugin that uses the host as the product does. */
export function fixtureFiles() {
  const { outputFiles } = buildSync({
    entryPoints: [join(__dirname, "fixture-plugin.ts")],
    bundle: true,
    write: false,
    format: "cjs",
    target: "es2022",
    external: ["obsidian"],
  });
  return { "main.js": outputFiles[0].text, "manifest.json": JSON.stringify(MANIFEST), "styles.css": "" };
}

export function openFixture(options: HostOptions = {}) {
  const plugin = scratchFolder();
  writeFiles(plugin, fixtureFiles());
  return openHost({ plugin, ...options });
}
