import { Buffer } from "node:buffer";

const MASK = "***";
const SECRET_NAME = /TOKEN|SECRET|PASSWORD|KEY/i;
const URL_PASSWORD = /(:\/\/[^\s:/@]*:)[^\s/]+@/g;

/** The values that must not appear in anything that Heni writes. */
export class Secrets {
  readonly #values = new Set<string>();
  #pattern: RegExp | undefined;
  /** How far a secret can stretch across a cut. A password in a URL has no known length, so there is a floor. */
  longest = 512;

  add(value: string): void {
    if (value === "" || this.#values.has(value)) return;
    // Logs are masked as bytes, and programs often print a value as JSON.
    for (const form of [value, Buffer.from(value).toString("latin1"), JSON.stringify(value).slice(1, -1)]) {
      this.#values.add(form);
      this.longest = Math.max(this.longest, form.length);
    }
    this.#pattern = undefined;
  }

  addEnvironment(environment: Record<string, string>): void {
    for (const [name, value] of Object.entries(environment)) {
      if (SECRET_NAME.test(name) && value.length >= 8 && name !== "HENI_REPLAY_TOKEN") this.add(value);
    }
  }

  mask(text: string): string {
    if (this.#values.size > 0) {
      const longestFirst = () => [...this.#values].sort((a, b) => b.length - a.length);
      text = text.replace(this.#pattern ??= new RegExp(longestFirst().map(RegExp.escape).join("|"), "g"), MASK);
    }
    return text.replace(URL_PASSWORD, `$1${MASK}@`);
  }
}
