import { readFileSync } from "node:fs";
import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";

/** The fonts' licence must travel with them, and Vite lists only those of scripts. */
const fontLicenses: Plugin = {
  name: "font-licenses",
  generateBundle() {
    for (const font of ["inter", "newsreader"]) {
      const source = readFileSync(`node_modules/@fontsource-variable/${font}/LICENSE`);
      this.emitFile({ type: "asset", fileName: `assets/${font}-license.txt`, source });
    }
  },
};

export default defineConfig({
  // Relative addresses let a proxy serve the room under any path.
  base: "./",
  plugins: [react(), tailwindcss(), fontLicenses],
  build: {
    outDir: "../council_adapters/web/static",
    emptyOutDir: true,
    // The content security policy allows no font from a data: address.
    assetsInlineLimit: 0,
    license: { fileName: "assets/licenses.txt" },
  },
  server: {
    proxy: {
      "/api": { target: "http://127.0.0.1:8765", ws: true },
      "/messages": "http://127.0.0.1:8765",
    },
  },
});
