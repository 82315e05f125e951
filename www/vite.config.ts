// Builds the viewer into one file, dist/planelog.html.

import { createHash } from "node:crypto";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { defineConfig, type Plugin } from "vite";
import { viteSingleFile } from "vite-plugin-singlefile";

/** `import text from "./file?gzip"` gives the file gzipped, in base64. */
function gzipImports(): Plugin {
  return {
    name: "gzip-imports",
    enforce: "pre",
    load(id) {
      if (!id.endsWith("?gzip")) return undefined;
      const packed = gzipSync(readFileSync(id.slice(0, -"?gzip".length)), { level: 9 });
      return `export default "${packed.toString("base64")}";`;
    },
  };
}

/** The page's policy allows exactly one script, by its hash. */
function finishPage(): Plugin {
  return {
    name: "finish-page",
    writeBundle({ dir }) {
      const html = readFileSync(`${dir}/index.html`, "utf8");
      const script = /<script type="module"[^>]*>(.*?)<\/script>/s.exec(html)?.[1] ?? "";
      const hash = createHash("sha256").update(script).digest("base64");
      writeFileSync(`${dir}/index.html`, html.replace("SCRIPT_HASH", `sha256-${hash}`));
      renameSync(`${dir}/index.html`, `${dir}/planelog.html`);
    },
  };
}

export default defineConfig({
  plugins: [gzipImports(), viteSingleFile(), finishPage()],
  // Module workers do not start from file://.
  worker: { format: "iife", plugins: () => [gzipImports()] },
  build: { outDir: "../dist", emptyOutDir: false, modulePreload: false },
});
