import { posix } from "node:path";
import type { CaseResult } from "../types.ts";

/** The edited code, counted from 1. Only a generated fault has columns. */
export interface Region {
  /** From the top of the repository. */
  path: string;
  startLine: number;
  startColumn?: number;
  endLine?: number;
  /** Just past the code. */
  endColumn?: number;
}

export function regionOf({ path, line, generated }: CaseResult, repositoryPath: string): Region | undefined {
  if (path === undefined) return undefined;
  const { start, end } = generated?.location ?? {};
  return {
    path: posix.join(repositoryPath, path),
    startLine: start?.line ?? Math.max(line ?? 1, 1),
    startColumn: start?.column,
    endLine: end?.line,
    endColumn: end?.column,
  };
}
