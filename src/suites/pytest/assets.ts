import codeCache from "../../../adapters/pytest/heni_code_cache.py" with { type: "text" };
import failures from "../../../adapters/pytest/heni_failures.py" with { type: "text" };
import host from "../../../adapters/pytest/heni_host.py" with { type: "text" };
import hypothesis from "../../../adapters/pytest/heni_hypothesis.py" with { type: "text" };
import modules from "../../../adapters/pytest/heni_modules.py" with { type: "text" };
import plugin from "../../../adapters/pytest/heni_pytest.py" with { type: "text" };
import recorder from "../../../adapters/pytest/heni_recorder.py" with { type: "text" };
import selection from "../../../adapters/pytest/heni_selection.py" with { type: "text" };
import startup from "../../../adapters/pytest/sitecustomize.py" with { type: "text" };
import type { Assets } from "../adapter.ts";

export const PYTEST_ASSETS: Assets = {
  "pytest/heni_code_cache.py": codeCache,
  "pytest/heni_failures.py": failures,
  "pytest/heni_host.py": host,
  "pytest/heni_hypothesis.py": hypothesis,
  "pytest/heni_modules.py": modules,
  "pytest/heni_pytest.py": plugin,
  "pytest/heni_recorder.py": recorder,
  "pytest/heni_selection.py": selection,
  "pytest/sitecustomize.py": startup,
};
