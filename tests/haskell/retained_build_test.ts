import assert from "node:assert/strict";
import { codeBlocks } from "../harness/docs.ts";
import { assertVerdicts, scenario } from "../support/project.ts";
import { coldBuilds, NEEDS, vendor } from "./cabal.ts";

scenario("the documented project costs one cold build a worker, with the verdicts of --fresh", async (project) => {
  for (const { path, code } of codeBlocks("haskell.md")) if (path) project.write({ [path]: code });
  const env = vendor(project, "heni-hspec");
  const expected = { "five-fits": "caught", "no-upper-bound": "caught", "unchanged": "caught" };
  assertVerdicts(await project.run(["--jobs", "2"], env), expected);
  assert.equal(coldBuilds(project), 2);
  assertVerdicts(await project.run(["--fresh"], env), expected);
  assert.equal(coldBuilds(project), 6);
}, NEEDS);
