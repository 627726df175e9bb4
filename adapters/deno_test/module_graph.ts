// Deno does not tell a program what it loaded, but `deno info` lists what the test files import.

const RESOLUTION = /^--(import-map|config|no-config|no-lock|lock|node-modules-.*|vendor|unstable.*)(=|$)/;

/** The arguments of that query, for which it writes the module `entry`. */
export function graphQuery(entry: string, testUrls: string[], testFlags: string[]): string[] {
  Deno.writeTextFileSync(entry, testUrls.map((url) => `import ${JSON.stringify(url)};\n`).join(""));
  return ["info", "--json", ...testFlags.filter((flag) => RESOLUTION.test(flag)), entry];
}

/** The modules in its answer that belong to the checkout, and are neither dependencies nor the workspace's. */
export function modulesIn(checkout: string, root: string, lines: string[]): string[] {
  const paths = lines.flatMap((line) => {
    const url = /^\s*"specifier": "(file:[^"]*)",?$/.exec(line)?.[1];
    const path = url ? decodeURIComponent(new URL(url).pathname) : "";
    const own = path.startsWith(`${checkout}/`) && !path.startsWith(`${root}/`) && !path.includes("/node_modules/");
    return own ? path : [];
  });
  return [...new Set(paths)];
}
