import assert from "node:assert/strict";
import { init } from "../../mod.ts";
import { assertRefused, assertVerdicts, type Files, scenario } from "../support/project.ts";
import { LIMIT_PROJECT } from "./support.ts";

const npm = (scripts: object, rest = {}) => ({ "package.json": JSON.stringify({ scripts, ...rest }) });
const under = (folder: string, files: Files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));
const WORKSPACE = npm({ test: "npm test --workspaces" }, { workspaces: ["a", "b"] });

/** A project, the fields of its config, and the folder that init runs in. */
const PROJECTS: [Files, string, string?][] = [
  [
    { ...npm({ test: "eslint . && npm run unit -- --dir lib", unit: "vitest run --coverage -c v.ts" }), "v.ts": "" },
    'test: vitest({ arguments: ["-c", "v.ts", "--dir", "lib"] })',
  ],
  [
    npm({ test: "cross-env TZ=UTC node --experimental-vm-modules node_modules/jest/bin/jest.js --ci -w 2" }),
    'test: jest({ environment: { TZ: "UTC", NODE_OPTIONS: "--experimental-vm-modules" } })',
  ],
  [
    { ...npm({ test: "nyc --reporter=lcov mocha -R dot -r ./env.js --exit 'spec/**/*.js' 2>&1" }), "env.js": "" },
    'test: mocha({ files: ["spec/**/*.js"], arguments: ["-r", "./env.js", "--exit"] })',
  ],
  [
    npm({ pretest: "npm run lint && npm run build", lint: "eslint", build: "tsc", test: "node --test dist/*.test.js" }),
    'build: command("npm", ["run", "build"]), test: nodeTest({ files: ["dist/*.test.js"] })',
  ],
  [
    npm({ test: "run-s test:*", "test:types": "tsc", "test:unit": "tsx --test --test-reporter spec src/*.test.ts" }),
    'test: nodeTest({ files: ["src/*.test.ts"], arguments: ["--import", "tsx"] })',
  ],
  [
    { ...npm({ test: "mocha $(find src -name '*.spec.js')" }), "src/a.spec.js": "it('a', () => {});" },
    'test: mocha({ files: ["src/**/*.spec.js"] })',
  ],
  [
    { ...npm({ test: "borp" }), "test/a.js": 'require("node:test")', "test/helper.js": "" },
    'test: nodeTest({ files: ["test/a.js"] })',
  ],
  [{ "package.json": '\uFEFF{ "devDependencies": { "jest": "30" } }\r\n' }, "test: jest()"],
  [
    { ...npm({ build: "tsup", test: "vitest" }), "test/a.test.js": 'import { a } from "../dist/a.js";' },
    'build: command("npm", ["run", "build"]), test: vitest()',
  ],
  [
    {
      ...npm({ build: "tsc", test: "jest" }, { main: "./lib/index.js" }),
      "tsconfig.json": '{ "compilerOptions": { "outDir": "./lib" }, "include": ["src"] }',
      "test/a.test.js": 'require("..");',
    },
    'build: command("npm", ["run", "build"]), test: jest()',
  ],
  [
    {
      ...npm({ build: "tsup", test: "vitest" }, { main: "dist/a.js" }),
      "test/a.test.js": 'import "../src/distance.js";',
    },
    "test: vitest()",
  ],
  [{ "a.test.ts": 'import { test } from "vitest";' }, "test: vitest()"],
  [{ "test/a.js": 'describe("a", () => {});' }, 'test: mocha({ files: ["test/**/*.js"] })'],
  [{ "a.test.js": 'test("a", () => expect(1).toBe(1));' }, "test: jest()"],
  [
    { "deno.jsonc": '{ // tasks\n"tasks": { "test": "deno test --parallel -R src/" } }', "src/a.ts": "" },
    'test: denoTest({ files: ["src/"], arguments: ["-R"] })',
  ],
  [{ "a_test.ts": "Deno.test(() => {});" }, "test: denoTest()"],
  [{ "bun.lock": "", "a.test.ts": 'test("a", () => {});' }, "test: bunTest()"],
  [{ "pyproject.toml": "[tool.pytest.ini_options]\n" }, "test: pytest()"],
  [{ "tests/test_a.py": "" }, "test: pytest()"],
  [{ "pyproject.toml": '[tool.pytest.ini_options]\npythonpath = "src"', "src/a/__init__.py": "" }, "test: pytest()"],
  [
    { ...npm({ test: "tsc && node --test" }), "tsconfig.json": '{ "exclude": ["./faults"] }' },
    'build: command("tsc", []), test: nodeTest(), exclude: ["heni.config.ts"]',
  ],
  [
    { ...npm({ test: "tsc && node --test" }), "tsconfig.json": '{ "include": ["src"] }' },
    'build: command("tsc", []), test: nodeTest()',
  ],
  [
    { "Makefile": "PY = python3\ntest:\n\t@$(PY) -m pytest -q -m 'not slow' tests\n", "tests/test_a.py": "" },
    'test: pytest({ executable: "python3", files: ["tests"], arguments: ["-m", "pytest", "-m", "not slow"] })',
  ],
  [{ "go.mod": "module a\n" }, "test: goTest()"],
  [
    { "go.mod": "module a\n", "Makefile": "test: unit\nunit:\n\tgo test -v -count 1 -tags db ./...\n" },
    'test: goTest({ files: ["./..."], arguments: ["-tags", "db"] })',
  ],
  [{ "Cargo.toml": "[package]\n[workspace]\n" }, 'test: cargoTest({ arguments: ["--workspace"] })'],
  [{ ...npm({ test: "ava" }), "yarn.lock": "", "test.js": 'test("a")' }, 'test: command("yarn", ["test"])'],
  [{ "Makefile": "check: a.out\n\t./a.out\n" }, 'test: command("make", ["check"])'],
  [
    { ...WORKSPACE, ...under("a", npm({ test: "vitest" })), ...under("b", npm({ test: "vitest run" })) },
    'test: vitest({ files: ["a", "b"] })',
  ],
  [
    { ...WORKSPACE, ...under("a", npm({ test: "vitest" })), ...under("b", npm({ test: "jest" })) },
    'test: command("npm", ["test"])',
  ],
  [
    { ...WORKSPACE, ...under("a", npm({ test: "jest" })), ...under("b", npm({})) },
    'test: jest({ workingDirectory: "a" })',
  ],
  [
    {
      ...npm({}, { workspaces: ["a"], devDependencies: { vitest: "5" } }),
      ...under("a", { ...npm({}), "a.test.js": "" }),
    },
    "test: vitest()",
    "a",
  ],
];

scenario("init finds the suite, with the files and flags that matter", async (project) => {
  const flat = (text: string) => text.replace(/\s+/g, " ").replace(/,? ?([\]})])/g, "$1").replace(/([[{]) /g, "$1");
  const found = [];
  for (const [index, [files, , folder = ""]] of PROJECTS.entries()) {
    project.write(under(String(index), files));
    const { config } = await init({ directory: project.path(`${index}/${folder}`) });
    found.push(flat(/defineConfig\(\{\s+(.*),\s+\}\);/s.exec(config)![1]));
  }
  assert.deepEqual(found, PROJECTS.map(([, fields]) => flat(fields)));
});

scenario("init says what stands in the way, and overwrites nothing", async (project) => {
  await assert.rejects(init({ directory: project.root }), /No tests were found/);
  project.write({ ...npm({ test: "ts-mocha" }), "tsconfig.json": '{ "include": ["**/*.ts"] }' }).link(
    "outside",
    project.scratch,
  );
  const { problems, config, notices } = await init({ directory: project.root });
  assert.match(problems.join(), /"ts-mocha" .* was not found/);
  assert.match(config, /exclude: \["outside"\]/);
  assert.match(notices.join(), /outside is a link/);
  assert.match(notices.join(), /tsconfig\.json takes heni\.config\.ts and faults/);
  assertRefused(await project.heni(["init"]), "heni.config.ts exists already");
  assert.equal(Deno.readTextFileSync(project.path("heni.config.ts")), config);
});

scenario("a Python package under src is tested from there, not as it was installed", async (project) => {
  const source = "def admits(size):\n    return size < 3\n";
  project.write({
    "pyproject.toml": "[tool.pytest.ini_options]\n",
    "src/shop/__init__.py": source,
    "../installed/shop/__init__.py": source,
    "conftest.py": `import sys\nsys.path.append(${JSON.stringify(project.path("../installed"))})\n`,
    "tests/test_shop.py": "from shop import admits\n\ndef test_full():\n    assert not admits(3)\n",
  });
  await project.heni(["init"]);
  const { code, stdout, stderr } = await project.heni(["try", "src/shop/__init__.py", "--old", "<", "--new", "<="]);
  assert.equal(code, 0, stdout + stderr);
}, ["pytest"]);

scenario("init, sweep, try --save and run make a campaign with no file edited by hand", async (project) => {
  project.write(LIMIT_PROJECT);
  assert.equal(JSON.parse((await project.heni(["init", "--json"])).stdout).framework, "node-test");
  assertRefused(await project.heni(["try", "--fault", "limit-1"]), "There is no sweep");
  const { results } = JSON.parse((await project.heni(["sweep", "--json"])).stdout).result;
  const { caseId } = results.find((each: { diff: string }) => each.diff.includes("size <= limit"));

  const tried = await project.heni(["try", "--fault", caseId, "--save", "off-by-one"]);
  assert.equal(tried.code, 0, tried.stderr);
  assert.match(tried.stdout, /\+ {2}return size <= limit;[^]*refuses when full {2}by an assertion/);
  assert.equal(
    Deno.readTextFileSync(project.path("faults/off-by-one.heni.ts")).replace(/ {2}description: .*\n/, ""),
    `import { failsTests, fault, replace, testId } from "@heni/cli/config";

export default fault("off-by-one", {
  edits: [replace("src/limit.js", "size < limit", "size <= limit")],
  expect: failsTests(testId("test/limit.test.js", "refuses when full")),
  select: "expected",
  confined: true,
});
`,
  );
  const checked = await project.heni(["check"]);
  assert.equal(checked.code, 0, checked.stderr);
  assertVerdicts(await project.run(), { "off-by-one": "caught" });

  project.write({ "src/limit.js": "// New.\n" + LIMIT_PROJECT["src/limit.js"] });
  assertRefused(await project.heni(["try", "--fault", caseId]), "src/limit.js has changed since the latest sweep");
}, ["node"]);
