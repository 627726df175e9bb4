import { resolve } from "node:path";
import type { RunRequest } from "../js/protocol.ts";
import type { Suite } from "./types.ts";

/** Learns, as files load, which of them only add tests, so that a run of other tests can do without them. */
export class TestFiles {
  readonly #all: string[];
  readonly #withTests = new Set<string>();
  /** They have root hooks, or the user named them with `--file`. */
  readonly #servingAll: Set<string>;

  constructor(all: string[], setUpFiles: string[] = []) {
    this.#all = all;
    this.#servingAll = new Set(setUpFiles.map((path) => resolve(path)));
  }

  neededFor({ files, onlyTheirFiles }: RunRequest): string[] {
    const wanted = new Set(files?.map(({ path }) => path));
    return this.#all.filter((path) =>
      !onlyTheirFiles || wanted.has(path) || !this.#withTests.has(path) || this.#servingAll.has(path)
    );
  }

  learnFrom(root: Suite): void {
    let loading = "";
    root.on("pre-require", (_, path) => loading = path);
    root.on("post-require", () => loading = "");
    for (const event of ["suite", "test"]) root.on(event, () => this.#withTests.add(loading));
    for (const event of ["beforeAll", "beforeEach", "afterEach", "afterAll"]) {
      root.on(event, () => this.#servingAll.add(loading));
    }
  }
}
