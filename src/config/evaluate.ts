// The config process: imports a config, and prints a line that holds its draft manifest or why there is none.
import { dirname, relative, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { messageOf, Refusal } from "../refusal.ts";
import { draftManifest } from "./compile.ts";
import { checkConfig } from "./mistakes.ts";
import { savedFaultFiles } from "./saved_faults.ts";
import type { CaseSpec, Config } from "./types.ts";

/** `root` asks for another try that may read the source root. */
export type Evaluation = { draft: unknown } | { error: string; denied: boolean; root?: string };

const [configPath, marker] = Deno.args;
let root: string | undefined;

async function defaultExport<T>(path: string, example: string): Promise<T> {
  const value = (await import(pathToFileURL(path).href)).default;
  if (typeof value === "object" && value !== null && !(path === configPath && Array.isArray(value))) return value;
  const subject = path === configPath ? "it" : relative(dirname(configPath), path);
  throw new Refusal(`${subject} has no default export that Heni can use. End it with: export default ${example};`);
}

async function evaluate(): Promise<Evaluation> {
  try {
    const config = await defaultExport<Config>(configPath, "defineConfig({ ... })");
    checkConfig(config);
    root = resolve(dirname(configPath), config.sourceRoot ?? ".");
    const saved = await Promise.all(
      savedFaultFiles(configPath).map((path) => defaultExport<CaseSpec | CaseSpec[]>(path, "fault(...)")),
    );
    const cases = [config.cases ?? [], ...saved].flat();
    return { draft: draftManifest({ ...config, cases }, dirname(configPath)) };
  } catch (error) {
    return { error: messageOf(error) + placeOf(error), denied: error instanceof Deno.errors.NotCapable, root };
  }
}

/** The innermost place in the user's own files. */
function placeOf(error: unknown): string {
  if (error instanceof Refusal || !(error instanceof Error)) return "";
  const own = new URL("..", import.meta.url).href;
  const places = error.stack?.slice(error.stack.indexOf(error.message) + error.message.length).match(/file:\S+:\d+/g);
  const place = places?.find((each) => !each.startsWith(own));
  return place ? ` (${place})` : "";
}

const answer = new TextEncoder().encode(`\n${marker}${JSON.stringify(await evaluate())}\n`);
for (let written = 0; written < answer.length;) written += Deno.stdout.writeSync(answer.subarray(written));
// A timer that the config left must not keep this process.
Deno.exit(0);
