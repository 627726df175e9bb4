// From what the user named to the bytes that change.
import { Buffer } from "node:buffer";
import { basename, dirname, join, normalize, relative, resolve } from "node:path";
import type { RunContext } from "../campaign/context.ts";
import type { Suite } from "../campaign/suite.ts";
import { list } from "../evidence/verdict/wording.ts";
import { exists } from "../file_info.ts";
import { isInside } from "../paths.ts";
import { Refusal } from "../refusal.ts";
import { describeReplacement } from "../sweep/faults.ts";
import type { Change, Source } from "../workspace/draft.ts";
import { resolveEdits } from "../workspace/edits.ts";
import type { Snapshot } from "../workspace/snapshot.ts";
import { asTyped } from "../workspace/text.ts";
import { anchorFor } from "./anchor.ts";
import type { FaultSource } from "./types.ts";

export interface TriedFault {
  changes: Change[];
  description: string;
  notices?: string[];
}

/** Refuses a fault that does not apply. */
export async function resolveFault(context: RunContext, suite: Suite, fault: FaultSource): Promise<TriedFault> {
  if ("revert" in fault) return await (await import("./revert.ts")).revert(context, suite, fault.revert);
  if ("fault" in fault) {
    const change = await (await import("./swept_fault.ts")).sweptChange(context, fault.fault);
    return { changes: [change], description: describeChange(change) };
  }
  const { snapshot, options } = context;
  if ("patch" in fault) {
    const changes = patched(snapshot, fault.patch);
    return { changes, description: `A patch to ${list(changes.map(({ path }) => path), 3)}` };
  }
  if (fault.old === "") {
    throw new Refusal("The text to replace is empty. Give some text of the file, and its new form.");
  }
  const path = fromRoot(fault.path, snapshot, options.directory ?? ".");
  const { changes, invalid } = resolveEdits([{ kind: "replace", ...fault, path, occurrences: 1 }], snapshot);
  if (changes) return { changes, description: describeChange(changes[0]) };
  throw new Refusal(invalid + (/occurs [1-9]/.test(invalid) ? "\nGive more of the text around the place." : ""));
}

/** With enough text around a replacement to place it. */
function describeChange({ path, before, after }: Change): string {
  const [old, fresh] = [before!, after!].map((bytes) => asTyped(Buffer.from(bytes).toString()));
  const anchor = anchorFor(old, 0, old.length, fresh);
  return `In ${path}, ${describeReplacement(anchor.old, anchor.new)}`;
}

/** As a shell would take the path, or else from the source root. */
function fromRoot(path: string, { root }: Snapshot, directory: string): string {
  const given = resolve(directory, path);
  const real = exists(given) && join(Deno.realPathSync(dirname(given)), basename(given));
  return real && isInside(real, root) ? relative(root, real) : path;
}

/** Git writes paths from the repository's top, and other tools from where they ran. */
function patched(snapshot: Snapshot, content: string): Change[] {
  const edits = [{ kind: "patch", content } as const];
  const prefix = relative(snapshot.surroundings.repository?.top ?? snapshot.root, snapshot.root) + "/";
  let isFromTop = false;
  const fromTop: Source = {
    find(path) {
      if (!normalize(path).startsWith(prefix)) return { kind: "barred", why: "it is outside the source root" };
      isFromTop = true;
      return snapshot.find(path.slice(prefix.length));
    },
  };
  const [viaTop, plain] = [resolveEdits(edits, fromTop), resolveEdits(edits, snapshot)];
  if (viaTop.changes) return viaTop.changes.map((change) => ({ ...change, path: change.path.slice(prefix.length) }));
  if (plain.changes) return plain.changes;
  throw new Refusal(isFromTop ? viaTop.invalid : plain.invalid);
}
