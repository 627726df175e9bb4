import { readFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "../support/project.ts";

export const readOwn = (path: string) => readFileSync(join(REPOSITORY, path), "utf8");

/** The fenced blocks of a page under docs/. A whole file has its `path` on a line of its own above the block. */
export function codeBlocks(page: string): { path?: string; language: string; code: string }[] {
  const blocks = readOwn(`docs/${page}`).matchAll(/^(?:`([^`\s]+)`\n\n)?```(\w+)\n(.*?)^```$/gms);
  return [...blocks].map(([, path, language, code]) => ({ path, language, code }));
}
