import { stripVTControlCharacters } from "node:util";

// deno-lint-ignore no-control-regex
const UNPRINTABLE = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]/g;

/** Text with no terminal escapes and LF line ends. Other control characters are spelt out, as `\u0007`. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/\r\n?/g, "\n").toWellFormed()
    .replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
