import assert from "node:assert/strict";
import { codeBlocks } from "../harness/docs.ts";
import { assertVerdicts, scenario } from "../support/project.ts";
import { logs, NEEDS, vendor } from "./cabal.ts";

scenario(
  "the project in docs/haskell.md costs one cold build a worker, with the verdicts of --fresh",
  async (project) => {
    for (const { code } of codeBlocks("haskell.md")) {
      const path = code.match(/^(?:--|\/\/) (\S+)\n/)?.[1];
      // A .cabal file must start with its version.
      if (path) project.write({ [path]: code.slice(code.indexOf("\n") + 1) });
    }
    const env = vendor(project, "heni-hspec");
    const expected = { "five-fits": "caught", "no-upper-bound": "caught", "unchanged": "caught" };
    const coldBuilds = async (...args: string[]) => {
      const run = await project.run(args, env);
      assertVerdicts(run, expected);
      return logs(run.output).filter((log) => log.includes("Compiling Test.Heni.Attempt")).length;
    };
    assert.equal(await coldBuilds("--jobs", "1"), 1);
    assert.equal(await coldBuilds("--jobs", "2"), 2);
    assert.equal(await coldBuilds("--fresh"), 6);
  },
  NEEDS,
);
