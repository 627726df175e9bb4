// The many ways to call `Deno.test` and `t.step`, each brought to one definition.

export type Body = (context: Deno.TestContext) => unknown;

export interface Definition extends Omit<Deno.TestDefinition, "fn"> {
  fn: Body;
}

/** `undefined` for a call that Deno refuses: pass it on, so that the error is Deno's own. */
export function definitionOf([first, second, third]: unknown[]): Definition | undefined {
  let definition: Partial<Definition>;
  if (typeof first === "string") {
    const options: Partial<Definition> = typeof second === "function" ? {} : second ?? {};
    if (options.fn != undefined || options.name != undefined) return undefined;
    definition = { ...options, name: first, fn: (typeof second === "function" ? second : third) as Body };
  } else if (typeof first === "function") {
    if (second != undefined || third != undefined) return undefined;
    definition = { name: first.name, fn: first as Body };
  } else {
    const options: Partial<Definition> = first ?? {};
    if (typeof second === "function" && options.fn != undefined) return undefined;
    const fn = typeof second === "function" ? second as Body : options.fn;
    definition = { ...options, name: options.name ?? fn?.name, fn };
  }
  return typeof definition.name === "string" && typeof definition.fn === "function"
    ? definition as Definition
    : undefined;
}

/** The calls of `Deno.test` that `Deno.test.each(rows)(template, options?, body)` stands for. */
export function eachCalls(rows: unknown[], [template, ...rest]: unknown[]): unknown[][] {
  const [options, body] = typeof rest[0] === "function" ? [{}, rest[0]] : rest;
  return Array.from(rows, (row, index) => {
    const values = Array.isArray(row) ? row : [row];
    const fn = typeof body === "function" ? (context: Deno.TestContext) => body(...values, context) : body;
    return [rowName(template as string, row, index), options ?? {}, fn];
  });
}

function rowName(template: string, row: unknown, index: number): string {
  const unused: unknown[] = Array.isArray(row) ? [...row] : [row];
  return template.replace(/%([#%dfijoOs])|\$([\w$]+(?:\.[\w$]+)*)/g, (_, format?: string, path?: string) => {
    if (path) return shown(path.split(".").reduce((value, key) => (value as Record<string, unknown>)?.[key], row));
    if (format === "%") return "%";
    if (format === "#") return String(index);
    const value = unused.shift();
    if (format === "s") return String(value);
    if (format === "f") return String(Number(value));
    return format === "d" || format === "i" ? String(Math.trunc(Number(value))) : shown(value);
  });
}

function shown(value: unknown): string {
  try {
    return typeof value === "string" ? value : JSON.stringify(value) ?? String(value);
  } catch {
    return String(value);
  }
}
