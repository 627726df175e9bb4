import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import fc from "npm:fast-check@4.11.0";
import { mirrorEnvironment, pointsInto } from "../../src/workspace/python_environment.ts";
import { relocatePointer } from "../../src/workspace/python_paths.ts";
import { assertHazards, type Hazard } from "../suites/hazards.ts";
import { fingerprint, type Project, scenario } from "../support/project.ts";
import { PATH, PYTEST_7 } from "../support/toolchains.ts";

const run = (program: string, ...args: string[]) =>
  execFileSync(program, args, { encoding: "utf8", env: { PATH, PYTHONDONTWRITEBYTECODE: "1" } });

/** Each build back end, and what makes it write an import hook in place of a plain path. */
const BACK_ENDS = {
  plain: ["setuptools.build_meta", ""],
  finder: [
    "setuptools.build_meta",
    '[tool.setuptools]\npackages = ["finder"]\npackage-dir = { finder = "src/finder" }',
  ],
  hatched: ["hatchling.build", "[tool.hatch.build]\ndev-mode-exact = true"],
  poem: ["poetry.core.masonry.api", ""],
  flitted: ["flit_core.buildapi", ""],
};

/** Makes a real environment, and installs the packages in it as editable. */
function install(project: Project, environment: string, names: (keyof typeof BACK_ENDS)[]): void {
  for (const name of names) {
    project.write({
      [`${name}/pyproject.toml`]: `[build-system]\nrequires = []\nbuild-backend = "${BACK_ENDS[name][0]}"
[project]\nname = "${name}"\nversion = "1"\ndescription = "A package"\nscripts = { ${name} = "${name}:main" }
${BACK_ENDS[name][1]}\n`,
      [`${name}/src/${name}/__init__.py`]: "SIZE = 5\ndef main():\n    print(__file__)\n",
    });
  }
  run(join(PYTEST_7, "python"), "-m", "venv", "--without-pip", "--system-site-packages", environment);
  // Hatch's import hook needs this package before the base's are on the path.
  const [library] = fs.globSync("lib/*/site-packages", { cwd: environment });
  fs.symlinkSync(join(PYTEST_7, "..", library, "editables"), join(environment, library, "editables"));
  const pip = ["-m", "pip", "install", "--quiet", "--no-index", "--no-build-isolation", "--no-deps"];
  run(join(environment, "bin", "python"), ...pip, ...names.flatMap((name) => ["-e", project.path(name)]));
}

scenario("python: a mirrored environment loads the workspace, however a package was installed", async (project) => {
  const names = Object.keys(BACK_ENDS) as (keyof typeof BACK_ENDS)[];
  const environment = project.path(".venv");
  install(project, environment, names);
  const [packages] = fs.globSync("lib/*/site-packages", { cwd: environment });
  project.write({ "linked/__init__.py": "" }).link(`.venv/${packages}/linked`, project.path("linked"));
  project.write({ "nearby/near.py": "", [`.venv/${packages}/near.pth`]: "# comment\r\n../../../../nearby\r\n" });
  assert.ok(pointsInto(environment, project.path("finder")));
  assert.ok(pointsInto(environment, project.path("linked")));
  assert.ok(!pointsInto(environment, project.write({ "plain/src/pla/file": "" }).path("plain/src/pla")));

  const copy = join(project.scratch, "the wörkspace's copy");
  fs.cpSync(project.root, copy, { recursive: true, filter: (path) => path !== environment });
  const mirror = join(project.scratch, "elsewhere", "mirror's ünder it");
  const before = fingerprint(project.root);
  await mirrorEnvironment(
    environment,
    mirror,
    (path) => path.startsWith(`${project.root}/`) ? copy + path.slice(project.root.length) : undefined,
    (links) => Promise.resolve(links.forEach(({ path, target }) => fs.symlinkSync(target, path))),
  );
  for (const name of names) assert.equal(run(join(mirror, "bin", name)), `${copy}/${name}/src/${name}/__init__.py\n`);
  const code = "import os, sys, linked, near; print(sys.prefix, os.path.realpath(linked.__file__), near.__file__)";
  assert.equal(
    run("bash", "-c", '. "$0/bin/activate" && python -c "$1"', mirror, code),
    `${mirror} ${copy}/linked/__init__.py ${copy}/nearby/near.py\n`,
  );
  assert.deepEqual(fingerprint(project.root), before);
}, [PYTEST_7]);

for (const place of ["in the project", "activated"]) {
  scenario(`python: a fault in an editable install is caught, with the environment ${place}`, async (project) => {
    const environment = place === "activated" ? join(project.scratch, "environment") : project.path(".venv");
    install(project, environment, ["plain"]);
    project.write({ "tests/test_size.py": "import plain\ndef test_size():\n    assert plain.SIZE == 5\n" });
    const edit: Hazard["edit"] = ["plain/src/plain/__init__.py", "5", "6"];
    const activated = place === "activated";
    await assertHazards(
      project,
      activated ? 'h.pytest({ executable: "python", arguments: ["-m", "pytest"] })' : "h.pytest()",
      { size: { edit, fails: "tests/test_size.py/test_size", verdict: "caught" } },
      [],
      activated ? { VIRTUAL_ENV: environment, PATH: `${environment}/bin:${PATH}` } : { PATH: `${PYTEST_7}:${PATH}` },
    );
  }, [PYTEST_7]);
}

Deno.test("python: a path in a finder survives being moved there and back", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), (name) => {
      const finder = "MAPPING = {'a': '/checkout/a', \"b\": '/other/b'}\n";
      const moved = relocatePointer("/f.py", finder, (path) => path === "/checkout/a" ? `/moved/${name}` : undefined);
      assert.match(moved, /^[ -~]*\n$/);
      const back = (path: string) => path === `/moved/${name}` ? "/checkout/a" : undefined;
      assert.equal(relocatePointer("/f.py", moved, back), finder);
    }),
    { seed: 1 },
  );
});
