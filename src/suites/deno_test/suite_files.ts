// Deno runs any file that it is given by name, so Heni must tell by itself whether the suite would have run it.
import { dirname, relative } from "node:path";
import { picomatch } from "../../deps/picomatch.ts";
import type { SuiteSetting } from "../adapter.ts";
import type { CommandLine } from "./flags.ts";
import { absolutePattern } from "./invocation.ts";
import { configsOf } from "./project_config.ts";

const SCRIPT = /\.([cm]?[jt]s|[jt]sx)$/;
const TEST_NAME = /(^|[/._])test\.\w+$|(^|\/)__tests__\//;

/** Exclusions are left to Deno, which applies them to files given by name too. */
export function isInSuite(file: string, setting: SuiteSetting, { flags, paths }: CommandLine): boolean {
  const config = configsOf(dirname(file), setting, flags).find((config) => config.test?.include);
  const included = config?.test?.include?.map((pattern) => absolutePattern(config.directory, pattern));
  const patterns = paths.length > 0 ? paths : included ?? [setting.cwd];
  const covers = (pattern: string) => {
    if (!/[*?]/.test(pattern)) return file === pattern || file.startsWith(`${pattern}/`);
    const glob = relative(setting.root, pattern);
    return picomatch([glob, `${glob}/**`], { dot: true, nobracket: true })(relative(setting.root, file));
  };
  const namesIt = (pattern: string) =>
    file === pattern || (/[*?]/.test(pattern) && !pattern.startsWith("!") && covers(pattern));
  const last = patterns.findLast((pattern) => covers(pattern.replace(/^!/, "")));
  if (!last || last.startsWith("!") || !SCRIPT.test(file)) return false;
  return TEST_NAME.test(relative(setting.root, file)) || patterns.some(namesIt);
}
