// What the code inside `deno test` writes down. Deno may end a test file at any moment without telling it, so each test
// is noted whenever its state changes, and the last note counts.
import type { RunEvent, RunRequest, TestEvent } from "../js/protocol.ts";

export interface TestNote extends TestEvent {
  /** With `file` and the first name, the test's identity. */
  order: number;
  /** It started, and has not ended: until then it counts as failed. */
  unfinished?: boolean;
}

/** `hook-failed` is for `beforeAll` and `afterAll`, whose errors Deno reports as uncaught. */
export interface FileNote {
  type: "file";
  file: string;
  stage: "started" | "loaded" | "hook-failed";
}

export type Note = Exclude<RunEvent, TestEvent> | TestNote | FileNote;

/** The last note of each test, in the order of their first. */
export function latestTests(notes: Note[]): TestNote[] {
  const tests = new Map<string, TestNote>();
  for (const note of notes) if (note.type === "test") tests.set(`${note.order} ${note.file} ${note.names[0]}`, note);
  return [...tests.values()];
}

/** A selected step shares the fate of the test or step around it, if a hook or the time limit ended that first. */
export function unreachedSteps({ files = [] }: RunRequest, tests: TestNote[]): TestNote[] {
  const key = (file: string, names: string[]) => JSON.stringify([file, names]);
  const known = new Map(tests.map((test) => [key(test.file, test.names), test]));
  return files.flatMap(({ path, tests = [] }) =>
    tests.flatMap((names) => {
      if (known.has(key(path, names))) return [];
      const outer = names.map((_, depth) => known.get(key(path, names.slice(0, depth)))).find((test) => test?.blame);
      return outer ? { ...outer, names } : [];
    })
  );
}
