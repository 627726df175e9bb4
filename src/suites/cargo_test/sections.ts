// Splits the output of one `cargo test`, with both streams in order, into what each test binary printed.
import { basename } from "node:path";
import type { CargoTarget } from "./metadata.ts";

export interface Section {
  target: CargoTarget;
  /** The path of its package's `Cargo.toml`. */
  manifest: string;
  isDoc: boolean;
  lines: string[];
}

interface Artifact {
  reason: "compiler-artifact";
  package_id: string;
  manifest_path: string;
  target: CargoTarget;
  profile: { test: boolean };
  executable: string | null;
}

/** Past this, only lines that libtest or a panic may have written are kept. */
const ROOM = 32 * 2 ** 20;
const MATTERS = /\btest |^(running |---- |failures:|error: |note: |thread '| {2}process | {4}\S+$)/;

export class CargoOutput {
  readonly artifacts: Artifact[] = [];
  readonly sections: Section[] = [];
  /** What Cargo and the compiler said before any test ran. */
  readonly diagnostics: string[] = [];
  built = false;
  readonly #waiting = new Map<string, Artifact>();
  #size = 0;

  read(line: string): void {
    if (!this.built && line.startsWith('{"reason":')) return this.#message(JSON.parse(line));
    // A binary's name ends in a hash, so no test prints this line by chance.
    const binary = basename(/^\s+Running .* \((.*)\)$/.exec(line)?.[1] ?? "");
    const artifact = this.#waiting.get(binary);
    if (artifact) {
      this.#waiting.delete(binary);
      this.sections.push({ target: artifact.target, manifest: artifact.manifest_path, isDoc: false, lines: [] });
    } else if (
      (this.#size += line.length + 1) < ROOM || this.#size < 8 * ROOM && MATTERS.test(line) && line.length < 999
    ) {
      (this.sections.at(-1)?.lines ?? this.diagnostics).push(line);
    }
  }

  #message(message: Artifact | { reason: "build-finished"; success: boolean }): void {
    if (message.reason === "build-finished") this.built = message.success;
    if (message.reason !== "compiler-artifact") return;
    this.artifacts.push(message);
    if (message.profile.test && message.executable) this.#waiting.set(basename(message.executable), message);
  }

  /** Documentation tests run last. A test may print their heading too, so only a crate's last one counts. */
  splitDocs(members: Set<string>): void {
    const lines = this.sections.at(-1)?.lines ?? this.diagnostics;
    const libraries = new Map(
      this.artifacts.filter(({ target, package_id }) => target.doctest && members.has(package_id))
        .map((artifact) => [crateName(artifact.target.name), artifact]),
    );
    const docs: Section[] = [];
    for (let index = lines.length - 1; index >= 0; index--) {
      const name = crateName(/^ {3}Doc-tests (\S+)$/.exec(lines[index])?.[1] ?? "");
      const library = libraries.get(name);
      if (!library) continue;
      libraries.delete(name);
      docs.unshift({
        target: library.target,
        manifest: library.manifest_path,
        isDoc: true,
        lines: lines.splice(index),
      });
    }
    this.sections.push(...docs);
  }
}

const crateName = (name: string) => name.replaceAll("-", "_");
