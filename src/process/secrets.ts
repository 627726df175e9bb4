import { Buffer } from "node:buffer";
import { parseEnv } from "node:util";

const MASK = "***";
const SECRET_NAME = /TOKEN|SECRET|PASSWORD|KEY/i;
const URL_PASSWORD = /(:\/\/[^\s:/@]*:)([^\s/]+)@/g;
const SHORTEST = 8;
/** A regular expression cannot hold a much longer text. */
const LONGEST = 4096;

/** A framework cuts long values short and wraps them, so this much of a secret is masked by itself, if it looks random. */
const FRAGMENT = 12;
const WORDS = new RegExp(`[\\w+/=%-]{${FRAGMENT},}`, "g");
const LOOKS_RANDOM = /\d|[a-z][A-Z].*[A-Z]|[A-Z]{2}.*[a-z]/;

/** The values that must not appear in anything that Heni writes. */
export class Secrets {
  readonly #values = new Set<string>();
  readonly #forms = new Set<string>();
  readonly #fragments = new Set<string>();
  #pattern: RegExp | undefined;
  /** How far a secret can stretch across a cut. A password in a URL has no known length, so there is a floor. */
  longest = 512;

  add(value: string): void {
    if (value === "" || this.#values.has(value)) return;
    this.#values.add(value);
    // A key of several lines is often stored with `\n` for its line ends.
    const unescaped = value.replace(/(\\r)?\\n/g, "\n");
    const lines = unescaped.split("\n").map((line) => line.trim()).filter(({ length }) => length >= SHORTEST);
    const encoded = value.length >= SHORTEST ? [...new Set([value, unescaped])].flatMap(encodedForms) : [];
    for (const form of [...[value, ...lines].flatMap(printedForms), ...encoded].flatMap(inPieces)) {
      this.#forms.add(form);
      this.longest = Math.max(this.longest, form.length);
    }
    // Parts of a path or an address are all over any output.
    const random = /^([/~.]|\w+:\/\/)\S*[./]/.test(value) ? [] : [unescaped, ...encoded.filter(isBase64)];
    for (const [word] of random.join(" ").matchAll(WORDS)) {
      for (const fragment of fragmentsOf(word)) if (LOOKS_RANDOM.test(fragment)) this.#fragments.add(fragment);
    }
    this.#pattern = undefined;
  }

  addEnvironment(environment: Record<string, string | undefined>): void {
    for (const [name, value = ""] of Object.entries(environment)) {
      if (SECRET_NAME.test(name) && value.length >= SHORTEST && name !== "HENI_REPLAY_TOKEN") this.add(value);
      for (const [, user, password] of value.matchAll(URL_PASSWORD)) {
        // One that is also the user's name is a placeholder, such as "postgres".
        if (password.length < SHORTEST || user === `://${password}:`) continue;
        this.add(password);
        this.add(new URLSearchParams(`p=${password.replace(/[+&]/g, encodeURIComponent)}`).get("p")!);
      }
    }
  }

  /** Every value in the text of a `.env` file, also one that a later line replaces or that is commented out. */
  addEnvironmentFile(text: string): void {
    this.addEnvironment(parseEnv(text));
    // Readers of the format differ on `NAME: value`, and on a `#` within a value.
    for (const [, name, rest] of text.matchAll(/^[# \t]*(?:export +)?([\w.-]+) *[=:][ \t]*(.*)/gm)) {
      const [, , quoted, bare] = /^(["'`])(.*)\1|^(.*?)(?:\s+#.*)?$/.exec(rest.trim())!;
      this.addEnvironment({ [name]: quoted ?? bare });
    }
  }

  /** With `keepsPlaces`, as for source that positions refer to, each masked character becomes one. */
  mask(text: string, { keepsPlaces = false } = {}): string {
    const cover = (secret: string) => keepsPlaces ? secret.replace(/[^\r\n]/g, "*") : MASK;
    if (this.#forms.size > 0) {
      const longestFirst = () => [...this.#forms].sort((a, b) => b.length - a.length);
      text = text.replace(this.#pattern ??= new RegExp(longestFirst().map(RegExp.escape).join("|"), "g"), cover);
    }
    if (this.#fragments.size > 0) text = text.replace(WORDS, (word) => this.#maskFragments(word, cover));
    return text.replace(URL_PASSWORD, (_, user, password) => `${user}${cover(password)}@`);
  }

  #maskFragments(word: string, cover: (secret: string) => string): string {
    const spans: [start: number, end: number][] = [];
    for (let start = 0; start + FRAGMENT <= word.length; start++) {
      if (!this.#fragments.has(word.slice(start, start + FRAGMENT))) continue;
      if (start <= (spans.at(-1)?.[1] ?? -1)) spans.at(-1)![1] = start + FRAGMENT;
      else spans.push([start, start + FRAGMENT]);
    }
    const pieces = spans.map(([start, end], index) =>
      word.slice(spans[index - 1]?.[1], start) + cover(word.slice(start, end))
    );
    return pieces.join("") + word.slice(spans.at(-1)?.[1]);
  }
}

function inPieces(form: string): string[] {
  return form.length <= 2 * LONGEST ? [form] : [form.slice(0, LONGEST), ...inPieces(form.slice(LONGEST))];
}

function* fragmentsOf(word: string): Generator<string> {
  for (let start = 0; start + FRAGMENT <= word.length; start++) yield word.slice(start, start + FRAGMENT);
}

function isBase64(form: string): boolean {
  return /^[\w+/-]+$/.test(form);
}

/** As it stands, as the bytes of a log, and inside the quotes of JSON, of a program's source, or of markup. */
function printedForms(text: string): string[] {
  const json = JSON.stringify(text).slice(1, -1);
  const ascii = json.replace(/[^ -~]/g, (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, "0")}`);
  const singleQuoted = json.replaceAll('\\"', '"');
  const markup = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  return [
    ...[text, json, ascii, json.replaceAll("/", "\\/"), JSON.stringify(json).slice(1, -1)],
    ...[singleQuoted, singleQuoted.replaceAll("'", "\\'"), markup, markup.replaceAll('"', "&quot;")],
  ].flatMap((form) => [form, Buffer.from(form).toString("latin1")]);
}

function encodedForms(text: string): string[] {
  const bytes = Buffer.from(text);
  const component = encodeURIComponent(text.toWellFormed());
  const strict = component.replace(/[!'()*]/g, (each) => `%${each.charCodeAt(0).toString(16).toUpperCase()}`);
  const urls = [component, strict, encodeURI(text.toWellFormed()), String(new URLSearchParams({ "": text })).slice(1)]
    .flatMap((form) => [form, form.replaceAll("%2F", "/"), form.replaceAll("%20", "+")])
    .flatMap((form) => [form, form.replace(/%../g, (escape) => escape.toLowerCase())]);
  // Behind other text, as in "user:password", it begins at any of three places in a group. The ends depend on that text.
  const base64 = (["base64", "base64url"] as const).flatMap((encoding) => [
    bytes.toString(encoding).replace(/=+$/, ""),
    ...[0, 1, 2].map((before) =>
      Buffer.concat([Buffer.alloc(before), bytes]).toString(encoding)
        .slice(Math.ceil(before * 4 / 3), Math.floor((before + bytes.length) * 4 / 3))
    ),
  ]);
  return [...urls, ...base64, bytes.toString("hex")];
}
