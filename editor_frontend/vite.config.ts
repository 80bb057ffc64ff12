import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  base: "/static/editor/",
  plugins: [react()],
  build: {
    outDir: "../flowstudio/project/static/editor",
    emptyOutDir: true,
    // Django writes the page, and finds the hashed names here. Packaging would drop a dot folder.
    manifest: "manifest.json",
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    rolldownOptions: { input: "src/main.tsx" },
  },
  test: { include: ["src/**/*.test.ts"] },
});
