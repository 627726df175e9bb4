// Projects of any size, for timing Heni's own work.
import * as fs from "node:fs";
import { dirname, join } from "node:path";

export const CHECK = "grep -q sound state || { echo BROKEN; exit 1; }";

function write(root: string, files: Iterable<[string, string]>): string {
  for (const [path, text] of files) {
    fs.mkdirSync(dirname(join(root, path)), { recursive: true });
    fs.writeFileSync(join(root, path), text);
  }
  return root;
}

const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index));
const IMPORT = 'import * as h from "@heni/cli/config";\n';

/** Cases on a trivial shell test, among idle files. */
export function shellProject(root: string, cases: number, files: number): string {
  return write(root, [
    ...times<[string, string]>(
      files,
      (index) => [`d${Math.floor(index / 100)}/f${index}.txt`, `file ${index}\n`.repeat(20)],
    ),
    ["state", "sound\n"],
    [
      "heni.config.ts",
      `${IMPORT}export default h.defineConfig({ test: h.command("sh", ["-c", ${JSON.stringify(CHECK)}]),
        cases: Array.from({ length: ${cases} }, (_, n) => h.fault("c" + n, { description: "Case " + n,
          edits: [h.replace("state", "sound", "broken " + n)], expect: h.diagnostic({ exitCode: 1, outputContains: "BROKEN" }) })) });`,
    ],
  ]);
}

/** Modules of ten small functions under node:test, each function with `testsEach` tests, and one declared fault. */
export function nodeProject(root: string, modules: number, testsEach: number): string {
  const source = times(10, (n) => `exports.f${n} = (x) => x < ${n} ? x + 1 : x * 2;\n`).join("");
  const tests = (module: number) =>
    `const test = require("node:test"), assert = require("node:assert"), m = require("../src/m${module}.js");\n` +
    times(
      10,
      (n) =>
        `for (let t = 0; t < ${testsEach}; t++) test("f${n} " + t, () => assert.equal(m.f${n}(20 + t), 40 + 2 * t));\n`,
    ).join("");
  return write(root, [
    ...times<[string, string]>(modules, (index) => [`src/m${index}.js`, source]),
    ...times<[string, string]>(modules, (index) => [`test/m${index}.test.js`, tests(index)]),
    [
      "heni.config.ts",
      `${IMPORT}export default h.defineConfig({ test: h.nodeTest(), cases: [h.fault("a", { description: "One",
        edits: [h.replace("src/m0.js", "x < 0", "x === 20")], expect: h.failsTests("test/m0.test.js/f0 0") })] });`,
    ],
  ]);
}
