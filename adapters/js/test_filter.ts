import type { RequestedFile } from "./protocol.ts";

/** A tree of the requested names. `whole` marks one that was asked for with all that is inside it. */
interface Branch {
  whole: boolean;
  children: Map<string, Branch>;
}

/** Says which groups and tests a request asks for, whatever characters their names hold. */
export class TestFilter {
  readonly #root: Branch;

  constructor(files: RequestedFile[] | undefined) {
    this.#root = { whole: files === undefined, children: new Map() };
    for (const { path, tests = [[]] } of files ?? []) {
      for (const names of tests) {
        let branch = this.#root;
        for (const name of [path, ...names]) {
          if (!branch.children.has(name)) branch.children.set(name, { whole: false, children: new Map() });
          branch = branch.children.get(name)!;
        }
        branch.whole = true;
      }
    }
  }

  /** Whether this group or test is asked for, lies inside one that is, or holds one. */
  wants(file: string, names: string[]): boolean {
    let branch: Branch | undefined = this.#root;
    for (let depth = -1; branch && !branch.whole && depth < names.length; depth++) {
      branch = branch.children.get(depth < 0 ? file : names[depth]);
    }
    return branch !== undefined;
  }
}
