// Deno runs any file that it is given by name, so Heni must tell by itself whether the suite would have run it.
import { dirname, relative, resolve } from "node:path";
import { picomatch } from "../../deps/picomatch.ts";
import type { SuiteSetting } from "../adapter.ts";
import type { CommandLine } from "./flags.ts";
import { configsOf } from "./project_config.ts";

const SCRIPT = /\.([cm]?[jt]s|[jt]sx)$/;
const TEST_NAME = /(^|[/._])test\.\w+$|(^|\/)__tests__\//;

/** Exclusions are left to Deno, which applies them to files given by name too. */
export function isInSuite(file: string, setting: SuiteSetting, { flags, paths }: CommandLine): boolean {
  const config = configsOf(dirname(file), setting, flags).find((config) => config.test?.include);
  const [base, patterns] = paths.length > 0
    ? [setting.cwd, paths]
    : [config?.directory ?? setting.cwd, config?.test?.include ?? ["."]];
  const path = relative(setting.root, file);
  const examples = flags.some(({ name }) => name === "doc");
  const takes = (pattern: string) => {
    const place = resolve(base, pattern);
    if (/[*?]/.test(pattern)) return picomatch(relative(setting.root, place), { dot: true, nobracket: true })(path);
    return file === place || (file.startsWith(`${place}/`) && (examples || TEST_NAME.test(path)));
  };
  const last = patterns.findLast((pattern) => takes(pattern.replace(/^!/, "")));
  return last !== undefined && !last.startsWith("!") && (examples || SCRIPT.test(file));
}
