import { stripVTControlCharacters } from "node:util";

// deno-lint-ignore no-control-regex
const UNPRINTABLE = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]/g;

/** Text with no terminal escapes and LF line ends. Other control characters are spelt out, as `\u0007`. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/\r\n?/g, "\n").toWellFormed()
    .replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** At most about `limit` characters of a text: its head and its tail. */
export function clipped(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const half = limit >> 1;
  return `${text.slice(0, half)}\n[${text.length - 2 * half} characters left out]\n${text.slice(-half)}`.toWellFormed();
}

/** Printable text for XML or HTML, in content or a quoted attribute. No CI log can read it as a workflow command. */
export function escapeMarkup(text: string): string {
  return printable(text).replace(/[&<>"']|:(?=:)|(?<=##)\[/g, (character) => `&#${character.charCodeAt(0)};`);
}
