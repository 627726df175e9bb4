import { MagicString } from "../../deps/magic_string.ts";
import { fileSystem, lastLine, type Surroundings } from "./runtime.ts";
import type { SourceText, Span, Splice } from "./source_text.ts";
import type { Loop } from "./survey.ts";

export interface GuardOptions {
  /** Created when a loop is stopped. */
  markerFile: string;
  /** How often one execution of a loop may go round before the clock starts. */
  iterations: number;
  /** How long it may then go on. */
  graceMs: number;
}

/** A fault's splices, and the node that they lie in. */
export interface PlacedSplices {
  node: Span;
  splices: Splice[];
}

/** Milliseconds, from the clock that each runtime's fake timers leave alone. */
const REAL_TIME = 'root.Bun?new root.File([],"").lastModified:' +
  'root.Deno?new root.PerformanceMark("").startTime:root.process.uptime()*1e3';

/** The source with a fault, on the same lines, and with a budget on each loop that the fault leaves. */
export function guard(
  source: SourceText,
  { node, splices }: PlacedSplices,
  loops: Loop[],
  around: Surroundings,
  options: GuardOptions,
): string {
  const output = new MagicString(source.text);
  let lostLines = 0;
  for (const { start, end, text } of splices) {
    if (start < end) output.update(start, end, text);
    else if (text.startsWith(")")) output.appendLeft(start, text);
    else output.appendRight(start, text);
    lostLines += source.lineOf(end) - source.lineOf(start);
  }
  if (lostLines) {
    const endsStatement = /[;:]$/.test(splices.at(-1)!.text);
    output.appendLeft(endsStatement ? node.end : source.postfixEnd(node.end), "\n".repeat(lostLines));
  }

  const [left, watch, check, stopped] = ["left", "watch", "check", "stopped"].map((name) => around.prefix + name);
  for (const loop of loops.toReversed()) {
    if (splices.some(({ start, end }) => start <= loop.start && loop.end <= end)) continue;
    const step =
      `if(--${left}<0||${stopped})${left}=${check}(${watch}||(${watch}={waits:${loop.waits},spent:0,stride:0}));`;
    output.prependRight(loop.body.start, `{${step}`).appendLeft(loop.body.end, "}");
    output.prependRight(loop.start, `{let ${left}=${options.iterations},${watch};`).appendLeft(loop.end, "}");
  }
  // `check` returns how many rounds may pass before it is called again: reading the clock on each would slow a long,
  // sound loop until it ran out of time. In a loop that can be suspended, a slow round is taken for a wait, unless it is
  // just the tick of a coarse clock. Without the marker the error would pass for a detection, so then the loop runs on.
  return output.toString() + lastLine(`
    var ${stopped};
    function ${check}(watch){
      var root=${around.global};
      if(!${stopped}){
        try{
          var now=${REAL_TIME},gap=watch.read?now-watch.last:0;
          watch.read=true;
          watch.last=now;
          if(!watch.waits||gap<0.5||gap===1&&watch.gap===0)watch.spent+=gap;
          watch.gap=gap;
          if(watch.spent<${options.graceMs})return watch.stride=watch.waits||gap>1?0:(watch.stride*2+1)&1023;
          ${fileSystem("root.process")}.writeFileSync(${JSON.stringify(options.markerFile)},"")
        }catch(error){return 1/0}
        ${stopped}=true
      }
      throw new root.Error("Heni stopped a loop that did not end")
    }`);
}
