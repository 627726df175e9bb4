// Runs in the parent process of `node --test`, which alone sees a file's process die or overrun its time.
import process from "node:process";
import { emit, readRequest } from "../js/events.ts";

interface ReportedEvent {
  type: string;
  data: { name: string; file?: string; details?: { error?: { failureType?: string; signal?: string | null } } };
}

// deno-lint-ignore require-yield -- a reporter is a generator, and this one has nothing to print
export default async function* report(events: AsyncIterable<ReportedEvent>): AsyncGenerator<string> {
  const request = readRequest();
  emit(request, { type: "begin", version: `node:test/${process.versions.node}` });
  // Under `--test-force-exit` the events never end.
  process.on("exit", () => emit(request, { type: "end" }));
  for await (const { type, data: { name, file, details } } of events) {
    if (type !== "test:fail") continue;
    if (details?.error?.signal) {
      emit(request, { type: "problem", kind: "stray", message: `${name} was ended by ${details.error.signal}.` });
    } else if (details?.error?.failureType === "testTimeoutFailure" && name === file) {
      emit(request, { type: "problem", kind: "timeout", message: `${name} ran past --test-timeout.` });
    }
  }
}
