import { join, relative, resolve } from "node:path";
import { check } from "../../campaign/check.ts";
import * as builders from "../../config/suites.ts";
import type { Config } from "../../config/types.ts";
import { inspect, inspectTarget } from "../../file_info.ts";
import { isScript } from "../../file_kinds.ts";
import { CONFIG_NAME, DEFAULT_NAMES } from "../../manifest/locate.ts";
import { adapterOptions } from "../../manifest/rules.ts";
import { Refusal } from "../../refusal.ts";
import { surroundingsOf } from "../../workspace/surroundings.ts";
import { Call, formatted, moduleText, writeNew } from "../code.ts";
import { withBuild } from "./built_output.ts";
import { detect } from "./detect.ts";
import { Folder } from "./folder.ts";
import { withSourceLayout } from "./source_layout.ts";
import { survey } from "./survey.ts";
import { takenByCompiler, typesAdvice } from "./type_checks.ts";
import type { InitOptions, InitResult } from "./types.ts";

export async function init(options: InitOptions): Promise<InitResult> {
  const given = resolve(options.directory ?? ".");
  if (!inspectTarget(given)?.isDirectory) throw new Refusal(`${given} is no directory.`);
  const directory = Deno.realPathSync(given);
  // A new config would take the place of a manifest as the default.
  const existing = DEFAULT_NAMES.find((name) => inspect(join(directory, name)));
  if (existing) {
    const name = relative(Deno.cwd(), join(given, existing));
    throw new Refusal(`${name} exists already, and init overwrites nothing. Edit it, or remove it to start again.`);
  }

  const { top } = surroundingsOf(directory);
  const { files, escapes } = survey(directory, top);
  const folder = new Folder(directory, files, top === directory ? undefined : new Folder(top, []));
  const finding = detect(folder);
  const { workingDirectory } = finding.options ?? {};
  const home = workingDirectory ? folder.child(workingDirectory) : folder;
  const { runner, options: suiteOptions = {}, build, foundIn, notices = [] } = withBuild(
    withSourceLayout(finding, home),
    home,
  );
  const compiled = takenByCompiler(folder);
  // A build in the copy would fail on them, and so would a plain command that checks types.
  const excluded = [...escapes, ...build || Array.isArray(runner) ? compiled : []];
  const exclude = excluded.length > 0 ? excluded : undefined;
  const place = { workingDirectory };
  const commandCall = ([program, ...words]: string[]) => new Call("command", program, words, place);
  const call = new Call("defineConfig", {
    build: build && commandCall(build),
    test: Array.isArray(runner) ? commandCall(runner) : new Call(runner, suiteOptions),
    exclude,
  });
  const config = await formatted(moduleText(call), directory);

  // The same config as a value, which can be checked without the seconds that a type check takes.
  const commandOf = ([program, ...words]: string[]) => builders.command(program, words, place);
  const test = Array.isArray(runner) ? commandOf(runner) : builders[runner](suiteOptions);
  const value: Config = { build: build && commandOf(build), test, exclude };
  const { problems } = await check(value, { ...options, directory });
  options.signal?.throwIfAborted();
  writeNew(join(given, CONFIG_NAME), config);

  const isNamed = "adapter" in test;
  const canSweep = files.some(isScript) && !["pytest", "goTest", "cargoTest"].includes(String(runner));
  return {
    path: join(given, CONFIG_NAME),
    config,
    framework: isNamed ? adapterOptions(test.adapter).name : "command",
    foundIn,
    notices: [
      ...notices,
      ...isNamed ? [] : [
        "A plain command names no tests, so faults are known by its output. If it can write JUnit XML, use junit(...).",
      ],
      ...escapes.map((path) =>
        `${path} is a link that leaves the project, so it is excluded. If tests need it, use "follow".`
      ),
      ...compiled.length === 0 ? [] : [
        `tsconfig.json takes ${
          compiled.join(" and ")
        }, so tsc will miss @heni/cli. Install its types, or exclude them there.`,
      ],
    ],
    problems: problems.map(({ message }) => message),
    types: typesAdvice(),
    next: [
      ...isNamed ? ["heni tests"] : [],
      ...canSweep
        ? ["heni sweep", "heni try --fault ID --save NAME"]
        : ["heni try PATH --old TEXT --new TEXT --save NAME"],
      "heni run",
    ],
  };
}
