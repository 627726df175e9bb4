// Phrases that reasons share.
import type { StageEvidence } from "../case_evidence.ts";
import type { TestFailure } from "../suite_evidence.ts";

/** What a row of the verdict table found. */
export interface Finding {
  reason: string;
  advice?: string;
}

export function list(items: readonly string[], most = 5): string {
  return items.slice(0, most).join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");
}

export function brief(text: string, mostLines = 6): string {
  const lines = text.trim().split("\n").filter((line) => line.trim() !== "" && !/^\s+at /.test(line));
  return lines.slice(0, mostLines).map((line) => line.length > 300 ? line.slice(0, 300) + "..." : line).join("\n");
}

export function errorText({ type, message }: TestFailure): string {
  return [type, brief(message, 1)].filter(Boolean).join(": ");
}

export function ending({ cutShort, signal, exitCode, limits }: StageEvidence): string {
  if (cutShort === "timeout") return `passed its budget of ${+(limits.timeoutMs / 1000).toFixed(1)} s`;
  if (cutShort === "memory") return `passed its memory limit of ${Math.round(limits.memoryMb)} MB`;
  if (cutShort === "cancelled") return "was stopped";
  return signal ? `died by ${signal}` : `exited with ${exitCode}`;
}

export function withOutput(sentence: string, stage: StageEvidence): string {
  return stage.tail ? `${sentence} Its output ends:\n${stage.tail}` : sentence;
}
