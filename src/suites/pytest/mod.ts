// pytest, through the plug-in in adapters/pytest, which writes the same events as a JavaScript reporter.
import { globSync } from "node:fs";
import { dirname } from "node:path";
import type { RunEvent } from "../../../adapters/js/protocol.ts";
import type { ReplayRecord } from "../../evidence/suite_evidence.ts";
import { Refusal } from "../../refusal.ts";
import type { Adapter, Exit } from "../adapter.ts";
import { collectEvidence } from "../js/collect.ts";
import { runRequest, storeRequest } from "../js/request.ts";
import { pytestLaunch } from "./launch.ts";

type PytestEvent = RunEvent | ({ type: "replay" } & Omit<ReplayRecord, "failures">);

const OLDEST = 7;

export const adapter: Adapter = {
  installHint: "Install it in the project's .venv or on PATH: python -m pip install pytest",

  verify({ program }) {
    const prefix = dirname(dirname(program));
    if (Deno.permissions.querySync({ name: "read", path: prefix }).state !== "granted") return;
    const records = globSync("lib/python*/*-packages/pytest-[0-9]*.{dist,egg}-info", { cwd: prefix });
    const versions = records.map((record) => /pytest-([^/-]+?)(-py[^/]*)?\.\w+-info$/.exec(record)?.[1] ?? "");
    if (versions.length > 0 && versions.every((version) => parseInt(version) < OLDEST)) {
      throw new Refusal(
        `Heni needs pytest ${OLDEST} or later, and ${program} is ${versions[0]}. Run: python -m pip install -U pytest`,
      );
    }
  },

  async run(attempt) {
    const launch = await pytestLaunch(attempt);
    const request = { ...runRequest(attempt), edited: attempt.edited };
    const environment = { ...launch.environment, ...storeRequest(attempt, request) };
    const exit = await attempt.exec({ ...launch, environment });

    const replays: ReplayRecord[] = [];
    const evidence = collectEvidence<PytestEvent>(request, attempt, (written) => {
      const events: RunEvent[] = [];
      for (const event of written) {
        if (event.type !== "replay") events.push(event);
        else replays.push({ ...pick(event), failures: [attempt.replay!.testId] });
      }
      return [...events, ...unrecorded(events, exit)];
    });
    return { ...evidence, replays };
  },

  host: pytestLaunch,
  hostedFiles: /\.py$/,
};

function pick({ token, generator, counterexample }: Omit<ReplayRecord, "failures">) {
  return { token, generator, counterexample };
}

/** What pytest can only print, as it ends before the plug-in starts or without telling it. */
function unrecorded(events: RunEvent[], exit: Exit): RunEvent[] {
  const USAGE_ERROR = 4;
  if (exit.cutShort) return [];
  if (events.length === 0 || exit.code === USAGE_ERROR) {
    const message = `pytest stopped before it ran any test:\n${exit.stderr.trim().slice(-4000)}`;
    return [{ type: "problem", kind: "load", message }];
  }
  if (events.at(-1)?.type !== "end" && /^\++ Timeout \++$/m.test(`${exit.stdout}\n${exit.stderr}`)) {
    return [{ type: "problem", kind: "timeout", message: "pytest-timeout ended the run." }];
  }
  return [];
}
