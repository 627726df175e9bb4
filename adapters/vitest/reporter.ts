// The reporter that `vitest run` loads.
import process from "node:process";
import { readRequest } from "../js/events.ts";
import { restrictFiles } from "./overrides.ts";
import { RunReporter } from "./run_reporter.ts";
import type { Vitest } from "./types.ts";

export default class extends RunReporter {
  onInit(vitest: Vitest): void {
    const request = readRequest();
    const only = request.files && new Set(request.files.map((file) => file.path));
    this.attach(vitest);
    restrictFiles(vitest, JSON.parse(process.env.HENI_VITEST_SETTINGS!), only);
    this.begin(request);
  }
}
