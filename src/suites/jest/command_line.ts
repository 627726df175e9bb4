import { join } from "node:path";
import type { Settings } from "../../../adapters/jest/types.ts";
import { projectJson, projectText } from "../../project_file.ts";
import type { SuiteSetting } from "../adapter.ts";
import { filePatterns } from "../js/file_patterns.ts";

const OVERRIDES = [
  // Workers would compete with Heni's own, and blur which file an error came from.
  "--runInBand",
  "--forceExit",
  "--passWithNoTests",
  "--testFailureExitCode=1",
  "--all",
  "--ci",
  ...["bail", "collectCoverage", "notify", "onlyFailures", "watch", "watchAll", "watchman"].map((flag) =>
    `--${flag}=false`
  ),
];

/** The user's flags that an override cannot simply follow, without dashes and in lower case. */
const DROPPED_SWITCH =
  /^(no)?([bfiou]|bail|ci|coverage|collectcoverage|lastcommit|onlychanged|updatesnapshot|watch(all)?)$/;
const DROPPED_OPTION = /^(w|cachedirectory|changedsince|maxworkers|shard|testfailureexitcode|testsequencer)$/;

const VM_MODULES = "--experimental-vm-modules";

export function commandLine({ arguments: given, scratch }: SuiteSetting, sequencer: string): string[] {
  const own: string[] = [];
  for (let index = 0; index < given.length; index++) {
    const [, flag = "", value] = /^(-[^=]+)(=)?/.exec(given[index]) ?? [];
    const name = flag.replace(/^-w\d.*/, "-w").replaceAll("-", "").toLowerCase();
    const takesNext = !value && !/^-w\d/.test(flag) &&
      (DROPPED_OPTION.test(name) || (/^b(ail)?$/.test(name) && /^\d+$/.test(given[index + 1])));
    if (takesNext) index++;
    else if (!DROPPED_SWITCH.test(name) && !DROPPED_OPTION.test(name)) own.push(given[index]);
  }
  return [...own, ...OVERRIDES, `--cacheDirectory=${join(scratch, "jest")}`, `--testSequencer=${sequencer}`];
}

export function jestEnvironment(setting: SuiteSetting, edited: string[]): Record<string, string> {
  const { root, checkout, ignoreTypes, environment: { NODE_OPTIONS = "" } } = setting;
  const settings: Settings = {
    root,
    checkout,
    ignoreTypes,
    include: filePatterns(setting),
    edited: edited.map((path) => join(root, path)),
  };
  const addsFlag = !NODE_OPTIONS.includes(VM_MODULES) && usesNativeModules(setting.cwd);
  return { HENI_JEST: JSON.stringify(settings), ...addsFlag && { NODE_OPTIONS: `${NODE_OPTIONS} ${VM_MODULES}` } };
}

/** Native ES modules are turned on by a flag of Node, which projects keep in the script that runs Jest or in `.npmrc`. */
function usesNativeModules(cwd: string): boolean {
  const scripts = projectJson<{ scripts: Record<string, unknown> }>(join(cwd, "package.json")).scripts ?? {};
  const script = [scripts.test, ...Object.values(scripts)].map(String).find((text) => /\bjest\b/.test(text));
  const [npmOptions] = /^node-options\b.*/m.exec(projectText(join(cwd, ".npmrc"))) ?? [];
  return [script, npmOptions].some((text) => text?.includes(VM_MODULES));
}
