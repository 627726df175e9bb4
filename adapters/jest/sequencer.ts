// The entry of a cold run: Jest hands its sequencer the files that it found, and runs those that come back.
import { readRequest } from "../js/events.ts";
import { Run } from "./run.ts";
import { provideRuntime } from "./runtime.ts";
import { arrangeSuite, selectFiles } from "./suite.ts";
import type { TestFile } from "./types.ts";

export default class Sequencer {
  sort(found: TestFile[]): TestFile[] {
    const request = readRequest();
    Run.current = new Run(request);
    provideRuntime();
    return selectFiles(arrangeSuite(found), request.files);
  }

  cacheResults(): void {}
}
