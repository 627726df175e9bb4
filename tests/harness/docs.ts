import { readFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "../support/project.ts";

export const readOwn = (path: string) => readFileSync(join(REPOSITORY, path), "utf8");

/** The fenced blocks of a page under docs/. */
export function codeBlocks(page: string): { language: string; code: string }[] {
  return [...readOwn(`docs/${page}`).matchAll(/^```(\w+)\n(.*?)^```$/gms)].map(([, language, code]) => ({
    language,
    code,
  }));
}
