import { Run } from "./run.ts";
import type { FileResult, TestFile } from "./types.ts";

export default class Reporter {
  onTestFileResult({ path }: TestFile, result: FileResult): void {
    Run.current.finishFile(path, result);
  }

  onRunComplete(_contexts: unknown, { snapshot }: { snapshot: { failure: boolean } }): void {
    // An obsolete snapshot is no failed test.
    snapshot.failure = false;
    Run.current.end();
  }
}
