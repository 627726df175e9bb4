import { readFileSync } from "node:fs";
import { SourceMap } from "node:module";

const MAPS_KEPT = 200;
/** A map's path names the content that it was made for. */
const maps = new Map<string, SourceMap | undefined>();

function mapAt(path: string): SourceMap | undefined {
  if (!maps.has(path)) {
    if (maps.size >= MAPS_KEPT) maps.clear();
    try {
      maps.set(path, new SourceMap(JSON.parse(readFileSync(path, "utf8"))));
    } catch {
      // Jest names a map for code that has none, too.
      maps.set(path, undefined);
    }
  }
  return maps.get(path);
}

/** A `prepareStackTrace` that gives positions in the source as written, as Jest's does, but parses each map once. */
export function mappedStackTrace(mapPathOf: (file: string) => string | undefined) {
  const describe = (site: NodeJS.CallSite): string => {
    const text = String(site);
    const mapPath = mapPathOf(site.getFileName() ?? "");
    if (!mapPath) return text;
    const [line, column] = [site.getLineNumber() ?? 1, site.getColumnNumber() ?? 1];
    const entry = mapAt(mapPath)?.findEntry(line - 1, column - 1);
    if (!entry || !("originalLine" in entry) || entry.generatedLine !== line - 1) return text;
    return text.replace(/:\d+:\d+(\)?)$/, `:${entry.originalLine + 1}:${entry.originalColumn + 1}$1`);
  };
  return (error: Error, sites: NodeJS.CallSite[]): string => {
    let stack = `${error.name || "Error"}: ${error.message || ""}`;
    for (let index = 0; index < sites.length; index++) stack += `\n    at ${describe(sites[index])}`;
    return stack;
  };
}
