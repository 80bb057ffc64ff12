import react from "@vitejs/plugin-react";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { defineConfig, type Plugin } from "vitest/config";

// The server sends a .gz that lies beside a file, and compresses nothing itself.
const precompress: Plugin = {
  name: "precompress",
  writeBundle({ dir = "" }, bundle) {
    for (const name of Object.keys(bundle).filter((one) => /\.(js|css)$/.test(one))) {
      writeFileSync(join(dir, `${name}.gz`), gzipSync(readFileSync(join(dir, name)), { level: 9 }));
    }
  },
};

export default defineConfig({
  base: "/static/editor/",
  plugins: [react(), precompress],
  build: {
    outDir: "../flowstudio/project/static/editor",
    emptyOutDir: true,
    // Django writes the page, and finds the hashed names here. Packaging would drop a dot folder.
    manifest: "manifest.json",
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1000,
    // For older browsers light-dark() is rewritten into variables that nothing here sets.
    cssTarget: ["chrome123", "firefox121", "safari17.5"],
    reportCompressedSize: false,
    rolldownOptions: {
      input: "src/main.tsx",
      // Left alone, each shared icon, control and module becomes a request of its own.
      output: {
        codeSplitting: {
          groups: [
            { name: "controls", test: /node_modules.(@mantine|lucide-react)/ },
            { name: "shell", tags: ["$initial"] },
            { name: "shared", test: /editor_frontend.src.(api|canvas|flow|tools|ui)[\\/](?!FormattedMarkdown)/ },
          ],
        },
      },
      // Libraries carry directives for tools that are not used here.
      onLog: (level, log, show) => log.code !== "MODULE_LEVEL_DIRECTIVE" && show(level, log),
    },
  },
  test: { include: ["src/**/*.test.ts"] },
});
