/** A value for each of a file's two latest texts: a sweep goes back and forth between the original and a fault. */
export class TextCache<T> {
  readonly #files = new Map<string, { text: string; value: T }[]>();

  get(file: string, text: string, derive: () => T): T {
    const entries = this.#files.get(file) ?? [];
    if (entries[0]?.text === text) return entries[0].value;
    const entry = entries[1]?.text === text ? entries[1] : { text, value: derive() };
    // The first text seen may be a fault's, so it is recency that decides.
    this.#files.set(file, [entry, ...entries.slice(0, 1)]);
    return entry.value;
  }
}
