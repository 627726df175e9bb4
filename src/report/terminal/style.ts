import { styleText } from "node:util";
import { printable } from "../formats/printable.ts";
import type { Verdict } from "../types.ts";

type Format = Parameters<typeof styleText>[0];

export type Paint = (format: Format, text: string) => string;

export function painter(color: boolean): Paint {
  return (format, text) => color ? styleText(format, text, { validateStream: false }) : text;
}

/** Users' text, with nothing left in it that a terminal, or the CI service that reads one, would obey. */
export function inert(text: string): string {
  return printable(text).replace(/^([^\S\n]*):(?=:)/gm, "$1\\:").replaceAll("##[", "##\\[");
}

export const VERDICT_COLORS: Record<Verdict, Format> = {
  "caught": "green",
  "survived": "red",
  "wrong-failure": "red",
  "uncovered": "yellow",
  "timed-out": "yellow",
  "unexpected-build-failure": "yellow",
  "invalid-mutation": "yellow",
  "not-run": "gray",
  "infrastructure-error": "magenta",
};

export function duration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  if (seconds < 60) return `${seconds < 10 ? (milliseconds / 1000).toFixed(1) : seconds} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
