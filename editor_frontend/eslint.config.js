import { readdirSync } from "node:fs";
import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

// The folders of src/, lowest first. Each imports only from the lines above its own.
const LAYERS = [
  ["api"],
  ["flow"],
  ["ui", "tools"],
  ["canvas", "grid", "rules"],
  ["admin", "batches", "changes", "connections", "inbox", "public"],
  ["approvals", "models"],
  ["conversations", "library"],
  ["runs", "tables"],
  ["agents", "oversight", "requests"],
  ["editor", "register"],
  ["app"],
];

const folders = readdirSync(`${import.meta.dirname}/src`, { withFileTypes: true }).filter((entry) =>
  entry.isDirectory(),
);
const unplaced = folders.find(({ name }) => !LAYERS.flat().includes(name));
if (unplaced) throw new Error(`Give src/${unplaced.name} its place in LAYERS.`);

const layerRules = LAYERS.flatMap((layer, level) =>
  layer.map((folder) => {
    const barred = LAYERS.slice(level)
      .flat()
      .filter((other) => other !== folder);
    const patterns = [
      { regex: `^(\\.\\./)+(${barred.join("|")})/`, message: `${folder}/ imports only from lower layers.` },
    ];
    if (folder === "flow") patterns.push({ regex: "^(react|@mantine/)", message: "flow/ holds no React." });
    return { files: [`src/${folder}/**/*.{ts,tsx}`], rules: { "no-restricted-imports": ["error", { patterns }] } };
  }),
);

export default defineConfig(
  { ignores: ["**/*.generated.ts"] },
  js.configs.recommended,
  {
    files: ["**/*.{ts,tsx}"],
    extends: [typescript.configs.recommendedTypeChecked, reactHooks.configs.flat.recommended],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "max-lines": ["error", 400],
      "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }],
      "@typescript-eslint/switch-exhaustiveness-check": ["error", { considerDefaultExhaustiveForUnions: true }],
      "no-restricted-properties": [
        "error",
        { object: "JSON", property: "parse", message: "It rounds long numbers. Use parseJson from api/json." },
      ],
    },
  },
  layerRules,
  { files: ["src/api/json.ts"], rules: { "no-restricted-properties": "off" } },
);
