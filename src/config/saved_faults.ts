import { dirname, join } from "node:path";
import { inspectTarget } from "../file_info.ts";

/** What macOS and Emacs leave beside a file, under its name. */
const SHADOW = /^\.[_#]/;

/** The `*.heni.ts` under `faults` beside a config, which are part of its campaign, in the order of their paths. */
export function savedFaultFiles(configPath: string): string[] {
  const directory = join(dirname(configPath), "faults");
  return inspectTarget(directory)?.isDirectory ? filesUnder(directory).sort() : [];
}

function filesUnder(directory: string): string[] {
  return [...Deno.readDirSync(directory)].flatMap(({ name, isDirectory }) => {
    if (isDirectory) return filesUnder(join(directory, name));
    return name.endsWith(".heni.ts") && !SHADOW.test(name) ? join(directory, name) : [];
  });
}
