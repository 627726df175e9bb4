// Pieces of the code that is added to a user's file. It goes after the last line, in function declarations: these
// exist before any statement runs, even in an import cycle or a hoisted mock factory. It has no `import` or `require`,
// which would change how the file is loaded, and reaches built-ins through the global object, as the file may shadow them.

/** What added code needs to know of its file. */
export interface Surroundings {
  /** A prefix for names, which the file does not use. */
  prefix: string;
  /** An expression for the global object. */
  global: string;
}

export function surroundingsOf(text: string, shadowsGlobal: boolean): Surroundings {
  // Jest lets a mock factory mention outer names only if they start like a mock's or a coverage counter's.
  let prefix = "__cov_heni_";
  for (let attempt = 0; text.includes(prefix); attempt++) prefix = `__cov_heni${attempt}_`;
  return { prefix, global: shadowsGlobal ? '(function(){}).constructor("return this")()' : "globalThis" };
}

/** An expression for `node:fs`, given one for `process`. Node before 20.16 has only the second way. */
export function fileSystem(process: string): string {
  return `(${process}.getBuiltinModule?${process}.getBuiltinModule("node:fs"):${process}.mainModule.require("fs"))`;
}

/** Joins the lines of added code into one last line. */
export function lastLine(code: string): string {
  return `\n;${code.replace(/\n */g, "")}\n`;
}
