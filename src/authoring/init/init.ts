import { statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { check } from "../../campaign/check.ts";
import * as builders from "../../config/suites.ts";
import type { Config } from "../../config/types.ts";
import { inspect } from "../../file_info.ts";
import { isScript } from "../../file_kinds.ts";
import { ownDirectories } from "../../launch/own_files.ts";
import { VERSION } from "../../launch/version.ts";
import { adapterOptions } from "../../manifest/rules.ts";
import { shellWord } from "../../process/tool.ts";
import { Refusal } from "../../refusal.ts";
import { surroundingsOf } from "../../workspace/surroundings.ts";
import { Call, formatted, moduleText, writeNew } from "../code.ts";
import { detect } from "./detect.ts";
import { Folder, survey } from "./folder.ts";
import type { InitOptions, InitResult } from "./types.ts";

const CONFIG = "heni.config.ts";

export async function init(options: InitOptions): Promise<InitResult> {
  const given = resolve(options.directory ?? ".");
  if (!statSync(given, { throwIfNoEntry: false })?.isDirectory()) throw new Refusal(`${given} is no directory.`);
  const directory = Deno.realPathSync(given);
  // A new config would take the place of a manifest as the default.
  const existing = [CONFIG, "heni.json", "heni.jsonc"].find((name) => inspect(join(directory, name)));
  if (existing) {
    const name = relative(Deno.cwd(), join(given, existing));
    throw new Refusal(`${name} exists already, and init overwrites nothing. Edit it, or remove it to start again.`);
  }

  const { top } = surroundingsOf(directory);
  const { files, escapes } = survey(directory, top);
  const folder = new Folder(directory, files, top === directory ? undefined : new Folder(top, []));
  const { runner, options: suiteOptions = {}, build, foundIn, notices = [] } = detect(folder);
  const exclude = escapes.length > 0 ? escapes : undefined;
  const place = { workingDirectory: suiteOptions.workingDirectory };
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
  writeNew(join(given, CONFIG), config);

  const isNamed = "adapter" in test;
  const canSweep = files.some(isScript) && !["pytest", "goTest", "cargoTest"].includes(String(runner));
  return {
    path: join(given, CONFIG),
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

function typesAdvice(): InitResult["types"] {
  const [own] = ownDirectories();
  const clone = own && inspect(join(own, "src/config/mod.ts")) ? own : "PATH/TO/CLONE";
  return {
    deno: `Add to "imports" in deno.json: "@heni/cli/config": ${JSON.stringify(join(clone, "src/config/mod.ts"))}`,
    node: `Run "deno pack" in ${clone}, and here: npm install --save-dev ${
      shellWord(join(clone, `heni-cli-${VERSION}.tgz`))
    }`,
  };
}
