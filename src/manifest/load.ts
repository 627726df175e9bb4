import { dirname, relative, resolve } from "node:path";
import { draftManifest } from "../config/compile.ts";
import { evaluateConfig } from "../config/load.ts";
import type { Config } from "../config/types.ts";
import { Refusal } from "../refusal.ts";
import { MOST_BYTES, readJsonc } from "./jsonc.ts";
import { isManifestPath, locateConfig } from "./locate.ts";
import type { Manifest } from "./types.ts";

/** A valid manifest, and where it stands. */
export interface Campaign {
  /** With every default filled in. */
  manifest: Manifest;
  /** The absolute directory that its `sourceRoot` starts from. */
  directory: string;
  /** The config or manifest file, if it came from one. */
  path?: string;
}

/** A path to a config, a manifest or a directory that has one; a config or a manifest itself; or a loaded campaign. */
export type CampaignSource = string | Config | Manifest | Campaign;

/** How a campaign is loaded. */
export interface LoadOptions {
  /** Where a config is looked for, and where the paths start in one that is a value. The default is the current one. */
  directory?: string;
  /** Gets what a config file logged. */
  onLog?: (text: string) => void;
  /** Stops the work. */
  signal?: AbortSignal;
}

/** Loads and validates a campaign. A config file is evaluated in its own process, which can only read. */
export async function load(source: CampaignSource = ".", options: LoadOptions = {}): Promise<Campaign> {
  if (typeof source === "string") {
    const path = locateConfig(source, options.directory);
    const name = relative(Deno.cwd(), path);
    const document = isManifestPath(path) ? readJsonc(path) : undefined;
    // The schemas load while the config process works.
    const [value, { validateManifest }] = await Promise.all([
      document ? document.value : evaluateConfig(path, options).then((draft) => withinLimit(draft, name)),
      import("./validate.ts"),
    ]);
    return { manifest: validateManifest(value, name, document ?? "config"), directory: dirname(path), path };
  }
  if ("manifest" in source) return source;
  const { validateManifest } = await import("./validate.ts");
  const directory = resolve(options.directory ?? ".");
  const isConfig = !("schemaVersion" in source);
  const value = withinLimit(isConfig ? draftManifest(source, directory) : source, "The config");
  return { manifest: validateManifest(value, "The config", isConfig ? "config" : undefined), directory };
}

/** The canonical manifest of a campaign: the same data each time, with no absolute path. */
export async function compile(source?: CampaignSource, options?: LoadOptions): Promise<Manifest> {
  const { manifest, directory } = await load(source, options);
  const sourceRoot = relative(directory, resolve(directory, manifest.sourceRoot)) || ".";
  return JSON.parse(JSON.stringify({ ...manifest, sourceRoot }, canonical));
}

/** The schema orders the fields; this orders the names that the author chose, and leaves out `null`. */
function canonical(key: string, value: unknown): unknown {
  if (typeof value !== "object" || !value || !["commands", "environment", "bind"].includes(key)) {
    return value ?? undefined;
  }
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => a < b ? -1 : 1));
}

function withinLimit(value: unknown, name: string): unknown {
  if (JSON.stringify(value).length <= MOST_BYTES) return value;
  throw new Refusal(`${name} compiles to more than the limit of 64 MiB. Split it into several campaigns.`);
}
