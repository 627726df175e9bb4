import assert from "node:assert/strict";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { COMMANDS, FLAGS } from "../../src/launch/commands.ts";
import { shellWord } from "../../src/process/tool.ts";
import { codeBlocks, readOwn } from "../harness/docs.ts";
import { finished, heni, REPOSITORY, scenario } from "../support/project.ts";

/** Each page's files are written, and its shell blocks must succeed. A page with no files borrows another's. */
const PAGES = {
  "getting-started.md": [],
  "config.md": [],
  "workspaces.md": ["make"],
  "resources.md": [],
  "sweep.md": [],
  "barrier.md": [],
  "ci.md": [],
};

for (const [page, needs] of Object.entries(PAGES)) {
  scenario(`the examples of docs/${page} run`, async (project) => {
    const files = [page, "config.md"].map((each) => codeBlocks(each).filter(({ path }) => path)).find(({ length }) =>
      length > 0
    );
    project.write(Object.fromEntries(files.map(({ path, code }) => [path, code])));
    const script = codeBlocks(page).filter(({ language, path }) => language === "sh" && !path).map(({ code }) => code)
      .join("");
    assert.match(script, /^heni /m);
    const args = ["-ec", `heni() { ${heni().map(shellWord).join(" ")} "$@"; }\n${script}`];
    const env = { GITHUB_ACTIONS: "" };
    const { code, stdout, stderr } = await finished(
      new Deno.Command("sh", { args, env, cwd: project.root, stdout: "piped", stderr: "piped" }).spawn(),
    );
    assert.equal(code, 0, stdout + stderr);
  }, needs);
}

const pages = [
  "README.md",
  ...fs.readdirSync(join(REPOSITORY, "docs"), { recursive: true }).filter((path) => path.endsWith(".md")).map((path) =>
    `docs/${path}`
  ),
];

Deno.test("every link in the docs leads somewhere", () => {
  const anchorsOf = (path) =>
    [...readOwn(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-")
    );
  for (const page of pages) {
    for (
      const [link, file, anchor] of readOwn(page).replace(/```[^]*?```|`[^`]*`/g, "").matchAll(
        /\]\((?!https?:)([^)#]*)#?([^)]*)\)/g,
      )
    ) {
      const path = file ? join(dirname(page), file) : page;
      assert.ok(
        fs.existsSync(join(REPOSITORY, path)) && (!anchor || anchorsOf(path).includes(anchor)),
        `${page}: ${link}`,
      );
    }
  }
});

Deno.test("the docs name every command and option", () => {
  const text = pages.map(readOwn).join("");
  for (
    const word of [
      ...Object.keys(COMMANDS).map((name) => `\`${name}`),
      ...Object.keys(FLAGS).map((name) => `--${name}`),
    ]
  ) assert.ok(text.includes(word), word);
});

Deno.test("the guarantees name exactly Heni's own faults, and tests that exist", async () => {
  const rows = readOwn("docs/guarantees.md").split("\n## ")[0].split("\n").filter((line) => line.includes("_test.ts"))
    .map((line) => line.split("|"));
  const named = (column) => rows.flatMap((cells) => cells[column].match(/(?<=`)[^`, ]+(?=`)/g) ?? []);
  const { cases } = (await import("../../heni.config.ts")).default;
  assert.deepEqual(named(4).sort(), cases.map(({ id }) => id).sort());
  for (const path of named(3)) assert.ok(fs.existsSync(join(REPOSITORY, "tests", path)), path);
});
