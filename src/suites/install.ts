import { dirname, join } from "node:path";
import type { Assets } from "./adapter.ts";

/** Writes the code that runs inside a user's tests to a directory of the run, each file once. */
export class AssetDirectory {
  readonly #written = new Set<string>();

  constructor(readonly path: string) {}

  async install(assets: Assets): Promise<string> {
    const missing = Object.entries({ "package.json": '{"type":"module"}', ...assets })
      .filter(([name]) => !this.#written.has(name));
    if (missing.length === 0) return this.path;
    const { stripTypeScriptTypes } = await import("node:module");
    for (const [name, text] of missing) {
      if (this.#written.has(name)) continue;
      const target = join(this.path, name.replace(/\.(c?)ts$/, ".$1js"));
      Deno.mkdirSync(dirname(target), { recursive: true });
      Deno.writeTextFileSync(target, /\.c?ts$/.test(name) ? renameImports(stripTypeScriptTypes(text)) : text);
      this.#written.add(name);
    }
    return this.path;
  }
}

function renameImports(code: string): string {
  return code.replace(/"(\.\.?\/[^"]+)\.(c?)ts"/g, '"$1.$2js"');
}
