import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { defineConfig, type Plugin } from "vite";
import { viteSingleFile } from "vite-plugin-singlefile";

/** `import text from "file?gzip"` gives that file, compressed and in base 64. */
const gzip: Plugin = {
  name: "gzip",
  enforce: "pre",
  load(id) {
    if (!id.endsWith("?gzip")) return null;
    const bytes = gzipSync(readFileSync(id.slice(0, -"?gzip".length)), { level: 9 });
    return `export default "${bytes.toString("base64")}";`;
  },
};

export default defineConfig({
  plugins: [gzip, viteSingleFile()],
  build: { modulePreload: false },
});
