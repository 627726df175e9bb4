// Keeps a Python package under `src` from being tested as it was installed, where no fault would reach it.
import type { Finding } from "./finding.ts";
import type { Folder } from "./folder.ts";

const PACKAGING = ["pyproject.toml", "setup.py", "setup.cfg"];
const SETTINGS = [...PACKAGING, "pytest.ini", "pytest.toml", "tox.ini"];

/** Puts `src` first on pytest's import path, unless the project sets that path itself. */
export function withSourceLayout(finding: Finding, folder: Folder): Finding {
  const { runner, options = {} } = finding;
  const isSourceLayout = folder.has(...PACKAGING) && !folder.has("src/__init__.py") &&
    folder.files.some((path) => /^src\/.+\/__init__\.py$/.test(path));
  if (runner !== "pytest" || !isSourceLayout) return finding;
  const settings = [JSON.stringify(options), ...SETTINGS.map((name) => folder.text(name))];
  if (settings.some((text) => /\bpythonpath\b/.test(text)) || options.environment?.PYTHONPATH) return finding;
  return { ...finding, options: { ...options, arguments: [...options.arguments ?? [], "-o", "pythonpath=src"] } };
}
