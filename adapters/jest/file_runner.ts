import { jestPackage } from "./installation.ts";
import { fitsSandbox, Sandbox } from "./sandbox.ts";
import type { FileResult, GlobalConfig, TestFile } from "./types.ts";

interface TestRunner {
  on(event: string, listener: (parameters: [TestFile, unknown]) => void): void;
  runTests(files: TestFile[], watcher: object, options: { serial: true }): Promise<void>;
}

/** Runs one test file at a time: in its project's kept sandbox where it fits, and otherwise by Jest's own runner. */
export class FileRunner {
  readonly #globalConfig: GlobalConfig;
  readonly #keepsSandboxes: boolean;
  readonly #sandboxes = new Map<TestFile["context"], Sandbox>();

  constructor(globalConfig: GlobalConfig, keepsSandboxes: boolean) {
    this.#globalConfig = globalConfig;
    this.#keepsSandboxes = keepsSandboxes;
  }

  async run(file: TestFile, variables: Record<string, string>): Promise<FileResult> {
    if (!this.#keepsSandboxes || !fitsSandbox(file)) return await this.#runInNewEnvironment(file);
    let sandbox = this.#sandboxes.get(file.context);
    if (!sandbox?.reset()) {
      sandbox = await Sandbox.create(file, this.#globalConfig);
      this.#sandboxes.set(file.context, sandbox);
    }
    return await sandbox.run(file.path, variables).catch(failedToLoad);
  }

  async #runInNewEnvironment(file: TestFile): Promise<FileResult> {
    type Runner = new (globalConfig: GlobalConfig, context: object) => TestRunner;
    const runner = new (jestPackage<{ default: Runner }>("jest-runner").default)(this.#globalConfig, {});
    let result!: FileResult;
    runner.on("test-file-success", ([, outcome]) => result = outcome as FileResult);
    runner.on("test-file-failure", ([, error]) => result = failedToLoad(error));
    await runner.runTests([file], { isInterrupted: () => false }, { serial: true });
    return result;
  }
}

function failedToLoad(error: unknown): FileResult {
  return { testExecError: error, testResults: [], failureMessage: (error as Error | undefined)?.stack };
}
