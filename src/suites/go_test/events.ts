// Reads one `go test -json`. Go frames its own lines, so a test's output cannot forge an event.

/** One test, under Go's own name for it. */
export interface GoTest {
  name: string;
  parent?: GoTest;
  /** `running` and `paused` at the end mean that the process died first. */
  state: "running" | "paused" | "pass" | "fail" | "skip";
  output: Transcript;
}

/** One run of one package's test binary. */
export interface PackageRun {
  /** In the order in which they started. */
  tests: GoTest[];
  /** In the order in which they ended. */
  ended: GoTest[];
  output: Transcript;
  outcome?: "pass" | "fail" | "skip";
  buildFailed: boolean;
}

interface GoEvent {
  Action: string;
  Package?: string;
  Test?: string;
  Output?: string;
}

const KEPT = 2 ** 17;

/** The start and the end of a text of any length. */
export class Transcript {
  #head = "";
  #tail = "";
  #midLine = false;

  add(text: string): void {
    // Go's own lines start anew, even after a test's output that has no line end.
    if (this.#midLine && /^(--- |=== |PASS\n|FAIL\n)/.test(text)) text = `\n${text}`;
    if (text !== "") this.#midLine = !text.endsWith("\n");
    if (this.#head.length < KEPT) this.#head += text;
    else if ((this.#tail += text).length > 4 * KEPT) this.#tail = this.#tail.slice(-2 * KEPT);
  }

  toString(): string {
    return this.#head + this.#tail;
  }
}

export class EventReader {
  /** By import path. */
  readonly packages = new Map<string, PackageRun>();
  /** What the compiler, `go vet` and the `go` command said. */
  readonly diagnostics = new Transcript();
  readonly #latest = new Map<string, GoTest>();

  read(line: string, stream: "stdout" | "stderr"): void {
    const event = stream === "stdout" ? parse(line) : undefined;
    if (event?.Package !== undefined) return this.#apply(event, event.Package);
    this.diagnostics.add(event ? event.Output ?? "" : `${line}\n`);
    // Before 1.24, Go reports a failed build as text.
    const [, broken] = /^FAIL\s+(\S+) \[(?:build|setup) failed\]$/.exec(line) ?? [];
    if (broken) Object.assign(this.#package(broken), { outcome: "fail", buildFailed: true });
  }

  #package(path: string): PackageRun {
    const run = this.packages.get(path) ?? { tests: [], ended: [], output: new Transcript(), buildFailed: false };
    this.packages.set(path, run);
    return run;
  }

  #apply({ Action: action, Test: name, Output: text = "" }: GoEvent, path: string): void {
    const run = this.#package(path);
    const find = (name: string) => this.#latest.get(`${path} ${name}`);
    run.output.add(text);
    if (name === undefined) {
      if (action === "pass" || action === "fail" || action === "skip") run.outcome = action;
      run.buildFailed ||= run.tests.length === 0 && /^FAIL\s+\S+ \[(build|setup) failed\]/.test(text);
    } else if (action === "run" && !name.startsWith("Benchmark")) {
      const test: GoTest = { name, parent: parentOf(name, find), state: "running", output: new Transcript() };
      this.#latest.set(`${path} ${name}`, test);
      run.tests.push(test);
    } else {
      const test = find(name);
      if (!test) return;
      test.output.add(text);
      if (action === "pause") test.state = "paused";
      else if (action === "cont") test.state = "running";
      else if (action === "pass" || action === "fail" || action === "skip") {
        test.state = action;
        run.ended.push(test);
      }
    }
  }
}

/** `A/b/c` is a child of `A/b` only if that is running: else it is a child of `A` with a slash in its name. */
function parentOf(name: string, find: (name: string) => GoTest | undefined): GoTest | undefined {
  for (let end = name.lastIndexOf("/"); end > 0; end = name.lastIndexOf("/", end - 1)) {
    const test = find(name.slice(0, end));
    if (test?.state === "running") return test;
  }
}

function parse(line: string): GoEvent | undefined {
  try {
    return line.startsWith("{") ? JSON.parse(line) : undefined;
  } catch {
    return undefined;
  }
}
