// Real projects whose npm tarballs ship their tests. They are installed outside the checkout, and never committed.
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { PATH } from "../tests/support/toolchains.ts";

export interface RealProject {
  version: string;
  /** Its test framework, and what its tests import. */
  tools: string[];
  /** As config text. */
  suite: string;
  sweep: string[];
  stryker: { testRunner: string; version: string; more?: object };
  files?: Record<string, string>;
  /** The command that runs one test, for a project on which declared faults are timed as well. */
  oneTest?(file: string, names: string[]): string[];
}

const exactly = (names: string[], separator: string) => `^${RegExp.escape(names.join(separator))}$`;

const MOCHA = "mocha@11.7.4";

function underMocha(version: string, tools: string[], tests: string, sweep: string[]): RealProject {
  const stryker = { testRunner: "mocha", version: "10.1.1", more: { mochaOptions: { spec: [tests] } } };
  return { version, tools, suite: `mocha({ files: ["${tests}"] })`, sweep, stryker };
}

function underNode(version: string, tools: string[], tests: string, sweep: string[]): RealProject {
  const stryker = { testRunner: "tap", version: "10.0.0", more: { tap: { testFiles: [tests] } } };
  return { version, tools, suite: `nodeTest({ files: ["${tests}"] })`, sweep, stryker };
}

export const PROJECTS: Record<string, RealProject> = {
  "zod": {
    version: "4.6.7",
    tools: ["vitest@5.1.2", "typescript@5.9.3"],
    suite: "vitest()",
    sweep: ["src/v4/core/checks.ts:1-378"],
    stryker: { testRunner: "vitest", version: "10.1.1" },
    files: {
      "vitest.config.ts": `const resolve = { conditions: ["@zod/source"] };
        export default { resolve, ssr: { resolve }, test: { include: ["src/v4/mini/tests/*.test.ts"] } };`,
    },
    oneTest: (file, names) => ["node_modules/.bin/vitest", "run", file, "-t", exactly(names, " > ")],
  },
  "css-to-react-native": {
    version: "3.2.0",
    tools: ["jest@30.0.5", "@babel/core@7", "@babel/preset-env@7"],
    suite: "jest()",
    sweep: ["src/index.js", "src/TokenStream.js", "src/transforms/f*.js"],
    stryker: { testRunner: "jest", version: "10.1.1" },
    files: {
      "jest.config.json": JSON.stringify({
        transform: { "\\.js$": ["babel-jest", { presets: [["@babel/preset-env", { targets: { node: "current" } }]] }] },
      }),
    },
    oneTest: (file, names) => ["node_modules/.bin/jest", "--runTestsByPath", file, "-t", exactly(names, " ")],
  },
  "object-path": underMocha("0.11.8", ["mocha@9.2.2", "chai@4.5.0"], "test.js", ["index.js"]),
  "find-my-way": underNode("9.11.0", ["proxyquire@2.1.3", "rfdc@1.4.1"], "test/*.test.js", ["lib/pretty-print.js"]),

  // Nothing in Heni was tuned to these two.
  "pino-std-serializers": underNode("7.1.0", ["typescript@5.9.3"], "test/err*.test.js", ["lib/err*.js"]),
  "@fastify/merge-json-schemas": underNode("0.2.1", [], "test/*.test.js", ["lib/resolvers.js"]),

  // These have larger Mocha suites.
  "numeral": underMocha("2.0.6", [MOCHA, "chai@3"], "tests/**/*.js", ["numeral.js:1-400"]),
  "lunr": {
    ...underMocha("2.3.9", [MOCHA, "chai@3"], "test/*_test.js", ["lunr.js:1-560"]),
    files: { ".mocharc.json": JSON.stringify({ ui: "tdd", require: ["test/test_helper.js"] }) },
  },

  // These have endless loops, tests that wait, ts-jest and jsdom.
  "des.js": underMocha("1.1.0", [MOCHA], "test/utils-test.js", ["lib/des/utils.js"]),
  "promise-limit": underMocha(
    "2.7.0",
    [MOCHA, "chai@4.5.0", "chai-as-promised@7.1.1", "lowscore@1.17.0"],
    "test/spec.js",
    ["index.js"],
  ),
  "hpack.js": underMocha("2.1.6", [MOCHA], "test/*-test.js", [
    "lib/hpack/*coder.js",
    "lib/hpack/*compressor.js",
    "lib/hpack/table.js",
  ]),
  "exponential-backoff": {
    version: "3.1.3",
    tools: ["jest@30.0.5", "ts-jest@29", "typescript@5.9.3", "@types/jest@30"],
    suite: "jest()",
    sweep: ["src/backoff.ts", "src/options.ts", "src/delay/delay.*.ts"],
    stryker: { testRunner: "jest", version: "10.1.1" },
    files: {
      "jest.config.json": JSON.stringify({
        testMatch: ["**/src/backoff.spec.ts"],
        transform: { "\\.ts$": ["ts-jest", { diagnostics: false }] },
      }),
      "tsconfig.json": JSON.stringify({ compilerOptions: { target: "es2022", module: "commonjs" } }),
    },
  },
  "@tanstack/query-core": {
    version: "5.17.0",
    tools: [
      "vitest@5.1.2",
      "typescript@5.9.3",
      "jsdom@26",
      "@testing-library/react@16",
      "@testing-library/dom@10",
      "react@18",
      "react-dom@18",
    ],
    suite: "vitest()",
    sweep: ["src/mutation.ts"],
    stryker: { testRunner: "vitest", version: "10.1.1" },
    files: {
      "vitest.config.ts":
        'export default { test: { include: ["src/tests/mutation*.test.tsx"], environment: "jsdom", globals: true } };',
    },
  },
};

/** The project's directory, with its Heni and StrykerJS configs. */
export function install(name: string): string {
  const { version, tools, suite, sweep, stryker: { testRunner, version: strykerVersion, more }, files } =
    PROJECTS[name];
  const cwd = join(homedir(), ".cache", "heni-bench", `${name.replace("/", "-")}-${version}`);
  const run = (program: string, ...args: string[]) =>
    execFileSync(program, args, { cwd, env: { ...Deno.env.toObject(), PATH }, encoding: "utf8", stdio: "pipe" });
  if (!fs.existsSync(join(cwd, "heni.config.ts"))) {
    fs.rmSync(cwd, { recursive: true, force: true });
    fs.mkdirSync(cwd, { recursive: true });
    const tarball = run("npm", "pack", "--silent", `${name}@${version}`).trim();
    run("tar", "xzf", tarball, "--strip-components=1");
    fs.rmSync(join(cwd, tarball));
    run("npm", "pkg", "delete", "devDependencies", "packageManager", "scripts", "jest");
    const peer = ["core", `${testRunner}-runner`].map((each) => `@stryker-mutator/${each}@${strykerVersion}`);
    for (const packages of [tools, peer]) {
      run("npm", "install", "--silent", "--no-audit", "--ignore-scripts", "--save-dev", ...packages);
    }
  }
  const stryker = {
    testRunner,
    mutate: sweep,
    coverageAnalysis: "perTest",
    concurrency: 2,
    reporters: ["json"],
    ...more,
  };
  const config = `import * as h from "@heni/cli/config";\nexport default h.defineConfig({ test: h.${suite} });\n`;
  for (
    const [path, text] of Object.entries({
      ...files,
      "stryker.config.json": JSON.stringify(stryker),
      "heni.config.ts": config,
    })
  ) {
    fs.writeFileSync(join(cwd, path), text);
  }
  return cwd;
}
