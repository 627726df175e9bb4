import type { Settings } from "../../../adapters/vitest/types.ts";
import type { SuiteSetting } from "../adapter.ts";
import { filePatterns } from "../js/file_patterns.ts";

/** Flags that act before a reporter can override them. Vitest refuses some flags when they are given twice. */
const DROPPED = /^(-w|--(no-)?(watch|ui|open|run|cache|coverage(\.enabled)?|(experimental\.)?fsModuleCache)(=.*)?)$/;

/** What follows `vitest`, but for the reporters. */
export function commandLine(setting: SuiteSetting, version: string | undefined): string[] {
  const own = setting.arguments.filter((argument) => !DROPPED.test(argument));
  const off = ["coverage.enabled", "ui", "cache", ...moduleCacheOption(version)];
  return ["run", ...own, ...off.map((option) => `--${option}=false`)];
}

/** The cache of transforms on disk does not know what else a plug-in has read. */
function moduleCacheOption(version = ""): string[] {
  const [major, minor, patch] = version.split(".").map((part) => parseInt(part));
  if (major >= 5) return ["fsModuleCache"];
  return minor > 0 || patch >= 11 ? ["experimental.fsModuleCache"] : [];
}

/** Vitest's own filters are substrings, which can neither be exact nor be globs. */
export function suiteSettings(setting: SuiteSetting): Settings {
  return { filePatterns: filePatterns(setting) };
}
