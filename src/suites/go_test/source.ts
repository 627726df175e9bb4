// Go's output names a file and a line for each thing that a test printed. What is written there tells the rest.
import { existsSync } from "node:fs";
import { basename, join } from "node:path";

/** A cleanup function, and the methods that testify's suites run around a test. */
const OPENS_HOOK = /\.Cleanup\(func\(|^func \(.*\) ((Setup|TearDown)(Suite|Test|SubTest)|(Before|After)Test)\(/;

/** The lines of a package's file up to `line`, or none if there is no such place. */
function linesUpTo(directory: string, file: string, line: number): string[] {
  const path = join(directory, basename(file));
  const lines = file.length < 256 && existsSync(path) ? Deno.readTextFileSync(path).split("\n") : [];
  return line <= lines.length ? lines.slice(0, line) : [];
}

export function sourceLine(directory: string, file: string, line: number): string {
  return linesUpTo(directory, file, line).at(-1) ?? "";
}

/** Whether a line lies inside a hook. gofmt indents it further than each line that opens a block around it. */
export function isInHook(directory: string, file: string, line: number): boolean {
  let depth = Infinity;
  for (const text of linesUpTo(directory, file, line).reverse()) {
    const indent = text.search(/\S/);
    if (indent < 0 || indent >= depth) continue;
    if (OPENS_HOOK.test(text)) return true;
    depth = indent;
  }
  return false;
}
