import assert from "node:assert/strict";
import { assertVerdicts, scenario } from "../support/project.ts";
import { readOwn } from "./docs.ts";

const PROBE = 'a "b"\\\n\té☃';
const STRICT = ["-O2", "-Wall", "-Wextra", "-Wconversion", "-pedantic", "-Werror"];
const COMPILERS = { c: ["cc", "-std=c99"], cpp: ["c++", "-x", "c++", "-std=c++11", "-Wold-style-cast"] };

// Two translation units, to show that the header can be included in both.
const SOURCES = {
  "heni_crash.h": readOwn("adapters/c/heni_crash.h"),
  "later.c": '#include "heni_crash.h"\nvoid later(void) { heni_record_crash_probe("later"); }\n',
  "main.c": `#include "heni_crash.h"
void later(void);
int main(void) {
  errno = EDOM;
  heni_record_crash_probe(${JSON.stringify(PROBE)});
  if (errno != EDOM) return 1;
  /* here */
  later();
  /* there */
  return 0;
}
`,
};

scenario("heni_crash.h records any name from strict C and C++, and the last probe counts", async (project) => {
  const json = JSON.stringify;
  const rows = Object.entries(COMPILERS).flatMap(([language, [compiler, ...flags]]) =>
    [
      ["aborts", "here", "abort();", "caught"],
      ["aborts-later", "there", "abort();", "wrong-failure"],
      ["exits", "here", "exit(134);", "wrong-failure"],
    ].map(([name, place, text, verdict]) => ({
      id: `${language}-${name}`,
      verdict,
      config: `h.fault("${language}-${name}", {
        description: "${name}",
        edits: [h.replace("main.c", "/* ${place} */", "${text}")],
        build: h.command("${compiler}", ${json([...flags, ...STRICT, "main.c", "later.c", "-o", "main"])}),
        expect: h.crashes({ signal: "SIGABRT", probe: ${json(PROBE)} }),
      })`,
    }))
  );
  project.write(SOURCES).config(`{ test: h.command("./main"), cases: [${rows.map((row) => row.config)}] }`);
  assertVerdicts(await project.run(), Object.fromEntries(rows.map((row) => [row.id, row.verdict])));

  const script = "cc main.c later.c -o main && ./main && ls";
  const outside = new Deno.Command("sh", { args: ["-c", script], cwd: project.root }).outputSync();
  assert.deepEqual([outside.code, outside.stderr.length], [0, 0]);
  assert.doesNotMatch(new TextDecoder().decode(outside.stdout), /probe/);
}, ["cc", "c++"]);
