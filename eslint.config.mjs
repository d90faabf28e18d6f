import { defineConfig, globalIgnores } from "eslint/config";
import obsidianmd from "eslint-plugin-obsidianmd";
import tseslint from "typescript-eslint";

/** From the top down. A folder imports only from those after it. */
const LAYERS = ["obsidian", "cli", "pipeline", "agents", "wiki", "ledger", "history", "model", "exports", "text"];

const layerRules = LAYERS.map((layer, position) => {
  const forbidden = [...LAYERS.slice(0, position), ...(layer === "obsidian" ? ["cli"] : [])];
  const patterns = [{ regex: `^(\\.\\./)+(${forbidden.join("|")})/`, message: "Imports point down the layers." }];
  if (layer !== "obsidian") patterns.push({ regex: "^obsidian$", message: "Only src/obsidian knows Obsidian." });
  if (layer !== "cli") patterns.push({ regex: "^node:", message: "Only src/cli knows Node." });
  return { files: [`src/${layer}/**/*.ts`], rules: { "no-restricted-imports": ["error", { patterns }] } };
});

export default defineConfig(
  globalIgnores(["main.js", "dist", "demo-vault"]),
  { files: ["src/**/*.ts"], ignores: ["src/cli/**"], extends: [obsidianmd.configs.recommended] },
  { files: ["src/cli/**/*.ts"], extends: [tseslint.configs.recommendedTypeChecked] },
  {
    files: ["src/**/*.ts"],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/no-deprecated": "error",
    },
  },
  layerRules,
  { files: ["{test,bench,scripts}/**/*.{ts,mjs}", "*.mjs"], extends: [tseslint.configs.recommended] },
);
