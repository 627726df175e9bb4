import { parse, type ParserPlugin } from "../../deps/babel_parser.ts";
import type { File } from "../../deps/babel_types.ts";
import { Refusal } from "../../refusal.ts";
import type { SourceText } from "./source_text.ts";

const PROPOSALS: ParserPlugin[] = [
  "decoratorAutoAccessors",
  "deferredImportEvaluation",
  "exportDefaultFrom",
  "sourcePhaseImports",
];

/** The sets of syntax that a file of this name may be written in, likeliest first. */
function dialectsOf(path: string): ParserPlugin[][] {
  const languages: ParserPlugin[][] = /\.[cm]?ts$/i.test(path)
    ? [[["typescript", { dts: /\.d\.[cm]?ts$/i.test(path) }]]]
    : /\.tsx$/i.test(path)
    ? [["typescript", "jsx"]]
    : [["jsx"], ["jsx", "flow"]];
  return languages.flatMap((language): ParserPlugin[][] => [
    [...language, ...PROPOSALS, "decorators-legacy"],
    [...language, ...PROPOSALS, "decorators"],
  ]);
}

/** Parses JavaScript or TypeScript, as a module or as CommonJS. */
export function parseFile(path: string, source: SourceText): File {
  // The parser knows a shebang only at offset 0.
  const text = source.text.replace(/^\uFEFF#!/, "\uFEFF//");
  let furthest = { pos: -1, message: "" };
  for (const plugins of dialectsOf(path)) {
    try {
      return parse(text, {
        plugins,
        sourceType: "unambiguous",
        allowNewTargetOutsideFunction: true,
        allowReturnOutsideFunction: true,
        allowUndeclaredExports: true,
        attachComment: false,
      }) as File;
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      const { pos = 0, message } = error as SyntaxError & { pos?: number };
      if (pos > furthest.pos) furthest = { pos, message };
    }
  }
  const { line, column } = source.positionOf(furthest.pos);
  const cause = furthest.message.replace(/\.? \(\d+:\d+\)$/, "");
  throw new Refusal(`${path}:${line}:${column} does not parse: ${cause}. Mend it, or leave it out of the sweep.`);
}
