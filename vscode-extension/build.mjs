// Bundles the extension, and copies in what it shares with the Python package.
import { copyFile } from "node:fs/promises";
import { build } from "esbuild";

await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});
await copyFile("../LICENSE", "LICENSE");
await copyFile("../src/policylint/schemas/config.schema.json", "dist/config.schema.json");
