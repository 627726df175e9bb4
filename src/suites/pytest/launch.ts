import { existsSync } from "node:fs";
import { basename, delimiter, dirname, join } from "node:path";
import type { Launch, SuiteSetting } from "../adapter.ts";
import { expandFiles } from "../expand_files.ts";
import { PYTEST_ASSETS } from "./assets.ts";

/** The project's pytest with Heni's plug-in. Given no request file, it serves as a host. */
export async function pytestLaunch(setting: SuiteSetting): Promise<Required<Launch>> {
  const plugin = join(await setting.install(PYTEST_ASSETS), "pytest");
  const cache = join(setting.scratch, "python");
  Deno.mkdirSync(cache, { recursive: true });
  const [program, ...script] = commandOf(setting);
  // Last among the flags, so that the command may also be `python -m pytest`.
  const end = setting.arguments.includes("--") ? setting.arguments.indexOf("--") : setting.arguments.length;
  return {
    program,
    arguments: [...script, ...setting.arguments.toSpliced(end, 0, "-p", "heni_pytest"), ...expandFiles(setting)],
    environment: {
      PYTHONPATH: [plugin, setting.environment.PYTHONPATH].filter(Boolean).join(delimiter),
      PYTHONDONTWRITEBYTECODE: "1",
      PYTHONPYCACHEPREFIX: "",
      HENI_PYTHON_CACHE: cache,
      HENI_PYTHON_ROOT: setting.root,
      // Its Unicode tables take a second to build. The plug-in keeps examples from being stored.
      HYPOTHESIS_STORAGE_DIRECTORY: join(setting.scratch, "hypothesis"),
    },
  };
}

/** An environment that inherits pytest from its base has no script for it, and the base's would not see its packages. */
function commandOf({ program, cwd, root }: SuiteSetting): string[] {
  const inherits = (environment: string) => {
    const path = join(environment, "pyvenv.cfg");
    const config = existsSync(path) ? Deno.readTextFileSync(path) : "";
    const home = /^home\s*=\s*(.*?)\s*$/m.exec(config)?.[1];
    return /^include-system-site-packages\s*=\s*true/m.test(config) && home === dirname(program);
  };
  const environment = [cwd, root].flatMap((base) => [join(base, ".venv"), join(base, "venv")]).find(inherits);
  return environment && basename(program) === "pytest" ? [join(environment, "bin", "python"), program] : [program];
}
