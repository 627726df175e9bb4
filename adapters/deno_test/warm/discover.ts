// Asks Deno which files the suite has. An edit that adds or removes a file is never run warm, so once is enough.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { graphQuery, modulesIn } from "../module_graph.ts";

export interface Discovery {
  /** The flags and paths of `deno test`. */
  flags: string[];
  paths: string[];
  root: string;
  /** For the host's own files. */
  directory: string;
}

export interface Suite {
  /** The URL of each test file by its path, in Deno's order. */
  urls: Record<string, string>;
  checkoutModules: string[];
}

const MARK = "test file: ";

/** `undefined` if Deno fails, as it does while a fault keeps a module from parsing. */
export function discover(discovery: Discovery, checkout: string): Suite | undefined {
  // The host that replaces this one need not ask again.
  const key = createHash("sha256").update(JSON.stringify([discovery, Deno.cwd()])).digest("hex");
  const stored = `${discovery.directory}/${key}.json`;
  if (existsSync(stored)) return JSON.parse(Deno.readTextFileSync(stored));
  const suite = askDeno(discovery, checkout);
  if (suite) {
    Deno.writeTextFileSync(`${stored}.part`, JSON.stringify(suite));
    Deno.renameSync(`${stored}.part`, stored);
  }
  return suite;
}

function askDeno({ flags, paths, root, directory }: Discovery, checkout: string): Suite | undefined {
  const lister = `${directory}/list.mjs`;
  Deno.writeTextFileSync(lister, `console.log("\\n${MARK}" + Deno.mainModule);\nDeno.exit(0);\n`);
  const listing = ask(["test", `--preload=${lister}`, "--permit-no-files", ...flags, ...paths]);
  if (!listing) return undefined;
  const urls = listing.filter((line) => line.startsWith(MARK)).map((line) => line.slice(MARK.length));
  const graph = ask(graphQuery(`${directory}/graph.mjs`, urls, flags)) ?? [];
  return {
    urls: Object.fromEntries(urls.map((url) => [fileURLToPath(url), url])),
    checkoutModules: modulesIn(checkout, root, graph),
  };
}

function ask(args: string[]): string[] | undefined {
  const { success, stdout } = new Deno.Command(Deno.execPath(), { args, stdin: "null" }).outputSync();
  return success ? new TextDecoder().decode(stdout).split("\n") : undefined;
}
