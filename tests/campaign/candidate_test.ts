import { join } from "node:path";
import * as heni from "../../mod.ts";
import { assertVerdicts, digest, scenario } from "../support/project.ts";

const fault = (id, text) =>
  heni.fault(id, {
    description: id,
    edits: [heni.replace("limit.js", "/* here */", text)],
    expect: heni.failsTests("limit_test.js/holds"),
  });

async function run(project, cases) {
  const config = { test: heni.denoTest({ arguments: ["-A", "--no-check"] }), cases };
  return digest(
    JSON.stringify(await heni.run(config, { directory: project.root, output: join(project.scratch, "out"), jobs: 1 })),
  );
}

scenario("what one fault leaves in a warm host does not catch the next", async (project) => {
  // No host can undo this: the mark is outside its process, and lasts as long as that does.
  const mark = `${JSON.stringify(join(project.scratch, "mark-"))} + Deno.pid`;
  project.write({
    "limit.js": "export const limit = 3; /* here */",
    "limit_test.js": `import assert from "node:assert/strict";
      import { existsSync } from "node:fs";
      import "./limit.js";
      const tainted = existsSync(${mark});
      Deno.test("holds", () => assert.ok(!tainted));`,
  });
  const taints = fault("taints", `Deno.test("later", () => Deno.writeTextFileSync(${mark}, ""));`);
  assertVerdicts(await run(project, [taints, fault("innocent", "")]), { taints: "survived", innocent: "survived" });
});
