import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { REPOSITORY, scratchFolder } from "../support/scratch";

it("keeps the manifest and versions.json in step under npm version, and tags without a prefix", () => {
  const folder = scratchFolder();
  for (const path of ["package.json", "manifest.json", "versions.json", ".npmrc", "scripts/version.mjs"]) {
    cpSync(join(REPOSITORY, path), join(folder, path));
  }
  const env = { PATH: process.env.PATH, HOME: folder };
  const run = (program: string, ...args: string[]) =>
    execFileSync(program, args, { cwd: folder, env, encoding: "utf8" });
  const json = (path: string) => JSON.parse(readFileSync(join(folder, path), "utf8"));
  run("git", "init", "-q");
  run("git", "config", "user.name", "Test");
  run("git", "config", "user.email", "test@example.com");
  run("git", "add", ".");
  run("git", "commit", "-qm", "Start");
  run("npm", "version", "98.7.6", "--no-update-notifier");

  expect(json("manifest.json").version).toBe("98.7.6");
  expect(json("versions.json")["98.7.6"]).toBe(json("manifest.json").minAppVersion);
  expect(run("git", "tag")).toBe("98.7.6\n");
  expect(run("git", "diff", "HEAD")).toBe("");
});
