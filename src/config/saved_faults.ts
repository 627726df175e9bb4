import { dirname, join } from "node:path";
import { inspectTarget } from "../file_info.ts";

/** The `faults/*.heni.ts` beside a config, which are part of its campaign, in the order of their names. */
export function savedFaultFiles(configPath: string): string[] {
  const directory = join(dirname(configPath), "faults");
  if (!inspectTarget(directory)?.isDirectory) return [];
  return [...Deno.readDirSync(directory)].map(({ name }) => name).filter((name) => name.endsWith(".heni.ts")).sort()
    .map((name) => join(directory, name));
}
