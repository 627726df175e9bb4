import { MagicString } from "../../deps/magic_string.ts";
import { LONG_ROUNDS, wrapLoop } from "./loop_guard.ts";
import type { Loop } from "./loops.ts";
import { fileSystem, lastLine, type Surroundings } from "./runtime.ts";
import type { Probe } from "./survey.ts";

export interface InstrumentOptions {
  /** The number that this file's point 0 has in the sweep. */
  firstPoint: number;
  /** Where a process with no `__heniReach` appends the points that it passes. */
  traceFile: string;
}

/** The source, noting each probe that it passes and each loop that runs long. The loops are numbered after the probes. */
export function instrument(
  text: string,
  { probes, loops }: { probes: Probe[]; loops: Loop[] },
  around: Surroundings,
  options: InstrumentOptions,
): string {
  if (!probes.length) return text;
  const reach = `${around.prefix}reach`;
  const output = new MagicString(text);
  const outerFirst = [...probes.entries()].sort(([, a], [, b]) => a.start - b.start || b.end - a.end);
  const terminated = new Set<number>();
  for (const [point, { form, start, end, isLast }] of outerFirst) {
    const call = `${reach}(${options.firstPoint + point})`;
    if (form === "listed-statement") output.appendRight(start, `${call};`);
    else if (form === "lone-statement") output.appendRight(start, `{${call};`).prependLeft(end, "}");
    else {
      // The next line could continue a parenthesis, where it could not continue a `++` or an arrow's block.
      output.appendRight(start, `(${call},`).prependLeft(end, isLast && !terminated.has(end) ? ");" : ")");
      terminated.add(end);
    }
  }
  const rounds = `${around.prefix}rounds`;
  for (const [index, loop] of [...loops.entries()].reverse()) {
    const note = `if(++${rounds}===${LONG_ROUNDS})${reach}(${options.firstPoint + probes.length + index});`;
    if (loop.gauge) wrapLoop(output, loop, `let ${rounds}=0;`, note);
  }
  return output.toString() + lastLine(`
    var ${reach}_traced,${reach}_fs;
    function ${reach}(point){
      var root=${around.global},points=root.__heniReach;
      if(points){points.add(point);return}
      var traced=${reach}_traced||(${reach}_traced={__proto__:null});
      if(traced[point])return;
      ${reach}_fs=${reach}_fs||${fileSystem("root.process")};
      ${reach}_fs.appendFileSync(${JSON.stringify(options.traceFile)},point+"\\n");
      traced[point]=true
    }`);
}
