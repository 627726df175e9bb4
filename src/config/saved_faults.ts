import { readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";

/** The `faults/*.heni.ts` beside a config, which are part of its campaign, in the order of their names. */
export function savedFaultFiles(configPath: string): string[] {
  const directory = join(dirname(configPath), "faults");
  if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(directory).filter((name) => name.endsWith(".heni.ts")).sort().map((name) => join(directory, name));
}
