import { statSync } from "node:fs";

// Tests mock `node:fs`.
const stat = statSync;

/** Changes whenever the file does. It is empty for what is no file, such as a virtual module. */
export function stampOf(path: string): string {
  try {
    const facts = stat(path, { throwIfNoEntry: false });
    return facts ? `${facts.ctimeMs} ${facts.mtimeMs} ${facts.size}` : "";
  } catch {
    return "";
  }
}
