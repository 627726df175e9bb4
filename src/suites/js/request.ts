import { join } from "node:path";
import type { RequestedFile, RunRequest } from "../../../adapters/js/protocol.ts";
import { possibleNames } from "../../evidence/test_id.ts";
import { inspectTarget } from "../../file_info.ts";
import type { Attempt, Selection } from "../adapter.ts";

/** Splits an ID whose first part is a file's path, or gives `undefined` if the workspace has no such file. */
export function locateTest(
  id: string,
  root: string,
  look = inspectTarget,
): { file: string; names: string[][] } | undefined {
  const parts = id.split("/");
  for (let length = 1; length <= parts.length; length++) {
    const file = join(root, ...parts.slice(0, length));
    const found = parts[length - 1].length < 256 && !file.includes("\0") && look(file);
    if (!found) return undefined;
    if (found.isFile) return { file, names: possibleNames(parts.slice(length)) };
  }
}

/** The files of a selection, each with its tests. `undefined` is the whole suite, and `[]` is nothing. */
export function requestedFiles(selection: Selection, root: string): RequestedFile[] | undefined {
  if (selection.kind === "all") return undefined;
  if (selection.kind === "files") return selection.files.map((file) => ({ path: join(root, file) }));
  const seen = new Map<string, Deno.FileInfo | undefined>();
  const look = (path: string) => seen.getOrInsertComputed(path, inspectTarget);
  const located = selection.ids.flatMap((id) => locateTest(id, root, look) ?? []);
  return [...Map.groupBy(located, (test) => test.file)]
    .map(([path, tests]) => ({ path, tests: tests.flatMap((test) => test.names) }));
}

export function runRequest(attempt: Attempt): RunRequest {
  const { selection, root, bail, reach, replay, directory, checkout } = attempt;
  const property = replay && locateTest(replay.testId, root);
  return {
    files: requestedFiles(selection, root),
    onlyTheirFiles: selection.kind === "tests" && selection.onlyTheirFiles,
    bail,
    reach,
    replay: property && { ...property, token: replay.token, generator: replay.generator },
    eventsFile: join(directory, "events.jsonl"),
    checkout,
  };
}

/** Stores a request for a new process, and gives the variable through which `readRequest` finds it. */
export function storeRequest(attempt: Attempt, request: RunRequest): Record<string, string> {
  const path = join(attempt.directory, "request.json");
  Deno.writeTextFileSync(path, JSON.stringify(request));
  return { HENI_REQUEST_FILE: path };
}
