import { MagicString } from "../../deps/magic_string.ts";
import type { Gauge, Loop } from "./loops.ts";
import { fileSystem, lastLine, type Surroundings } from "./runtime.ts";
import { isWithin, type SourceText, type Span, type Splice } from "./source_text.ts";

/** One execution of a loop with this many rounds is long. */
export const LONG_ROUNDS = 1000;
/**
 * A loop is stalled if the values that its test compares only rest or move apart. One that never ran long on unchanged
 * source is then stopped after this many rounds, whatever the clock says.
 */
const STALLED_ROUNDS = 100 * LONG_ROUNDS;

export interface GuardOptions {
  /** Created when a loop is stopped. */
  markerFile: string;
  /** How often one execution of a loop may go round before the clock starts. */
  iterations: number;
  /** How long it may then go on. */
  graceMs: number;
  /** The same for a loop whose values have come nearer each other, or a function that is called on and on. */
  patientMs?: number;
  /** Whether unchanged source passed a loop's point, which it does by running long. */
  ranLong?: (point: number) => boolean;
}

/** A fault's splices, and the node that they lie in. */
export interface PlacedSplices {
  node: Span;
  splices: Splice[];
  /** Where the first statement of the function around it starts. */
  entry?: number;
}

/** Milliseconds, from the clock that each runtime's fake timers leave alone. */
const REAL_TIME = 'root.Bun?new root.File([],"").lastModified:' +
  'root.Deno?new root.PerformanceMark("").startTime:root.process.uptime()*1e3';
// Faults pollute `Object.prototype`.
const UNSPENT = "spent:0,paused:0,stride:0,rounds:0,__proto__:null";

/**
 * The source with a fault, on the same lines, and with a budget on each loop that the fault leaves. Calls of the faulty
 * function have one too, for a loop in another file that waits for it to do its work.
 */
export function guard(
  source: SourceText,
  { node, splices, entry }: PlacedSplices,
  { loops, firstPoint }: { loops: Loop[]; firstPoint: number },
  around: Surroundings,
  options: GuardOptions,
): string {
  const output = new MagicString(source.text);
  const names = ["left", "watch", "check", "stopped", "called", "a", "b"].map((name) => around.prefix + name);
  const [left, watch, check, stopped, called, ...values] = names;
  const isEmptied = entry !== undefined && node.start < entry;
  let lostLines = 0;
  for (const { start, end, text } of splices) {
    if (start < end) output.update(start, end, isEmptied ? text.replace("{}", `{${called}()}`) : text);
    else if (text.startsWith(")")) output.appendLeft(start, text);
    else output.appendRight(start, text);
    lostLines += source.lineOf(end) - source.lineOf(start);
  }
  if (lostLines) {
    const endsStatement = /[;:]$/.test(splices.at(-1)!.text);
    output.appendLeft(endsStatement ? node.end : source.postfixEnd(node.end), "\n".repeat(lostLines));
  }

  for (const [index, loop] of [...loops.entries()].reverse()) {
    if (splices.some((each) => isWithin(loop, each))) continue;
    const gauge = loop.gauge && stillHolds(loop.gauge, { node, splices }) ? loop.gauge : undefined;
    for (const [side, { start, end }] of gauge?.sides.entries() ?? []) {
      output.prependRight(start, `(${values[side]}=(`).appendLeft(end, "))");
    }
    const mayStall = gauge !== undefined && options.ranLong?.(firstPoint + index) === false;
    const facts = `waits:${loop.waits},mayRest:${!gauge?.isOnlyExit},mayGrow:${gauge?.isBacklog},stalled:${mayStall}`;
    wrapLoop(
      output,
      loop,
      `let ${left}=${options.iterations},${watch},${values[0]},${values[1]}=0;`,
      `if(--${left}<0||${stopped})${left}=${check}(${watch}||(${watch}={${facts},${UNSPENT}}),${values});`,
    );
  }
  if (entry !== undefined && !isEmptied) output.prependRight(entry, `${called}();`);

  // `check` returns how many rounds may pass before it is called again: reading the clock on each would slow a long,
  // sound loop until it ran out of time. In a loop that can be suspended, a slow round is taken for a wait, unless it is
  // just the tick of a coarse clock; so is a pause between calls, beyond what collecting their garbage could take.
  // Without the marker the error would pass for a detection, so then the loop runs on.
  return output.toString() + lastLine(`
    var ${stopped},${left},${watch};
    function ${called}(){
      if(${left}===void 0)${left}=${options.iterations},${watch}={calls:true,${UNSPENT}};
      if(--${left}<0||${stopped})${left}=${check}(${watch})
    }
    function ${check}(watch,a,b){
      var root=${around.global};
      if(!${stopped}){
        try{
          var now=${REAL_TIME},gap=0,distance=typeof a=="number"&&typeof b=="number"?a<b?b-a:a-b:0/0;
          if(watch.rounds){
            gap=now-watch.last;
            var rests=a===watch.a&&b===watch.b&&typeof a!="boolean"&&!watch.mayRest;
            var recedes=distance>watch.distance&&(a===watch.a||b===watch.b)&&!watch.mayGrow;
            if(!rests&&!recedes)watch.stalled=false
          }else watch.first=distance;
          watch.a=a,watch.b=b,watch.distance=distance,watch.last=now,watch.rounds+=watch.stride+1;
          if(watch.calls?gap<=2:!watch.waits||gap<0.5||gap===1&&watch.gap===0)watch.spent+=gap;
          else if(watch.calls)watch.paused+=gap;
          var spent=watch.spent+(watch.paused<3*watch.spent?watch.paused:3*watch.spent);
          watch.gap=gap;
          var graceMs=watch.calls||distance<watch.first?${options.patientMs ?? options.graceMs}:${options.graceMs};
          if(spent<graceMs&&!(watch.stalled&&watch.rounds>${STALLED_ROUNDS}))
            return watch.stride=watch.waits||gap>1?0:(watch.stride*2+1)&1023;
          ${fileSystem("root.process")}.writeFileSync(${JSON.stringify(options.markerFile)},"")
        }catch(error){return 1/0}
        ${stopped}=true
      }
      throw new root.Error("Heni stopped a loop that did not end")
    }`);
}

/** A fault may change a side or the operator of a gauge's condition, but not the way in which the test uses it. */
function stillHolds({ test, condition, sides }: Gauge, { node, splices }: PlacedSplices): boolean {
  if (!isWithin(node, test) || node.start >= condition.end) return true;
  const parts = sides.length > 1 ? [...sides, { start: sides[0].end, end: sides[1].start }] : sides;
  return isWithin(node, condition) && splices.every((each) => parts.some((part) => isWithin(each, part)));
}

/** Gives each execution of a loop its own variables, and each round a first step. Wrap inner loops first. */
export function wrapLoop(output: MagicString, loop: Loop, variables: string, step: string): void {
  output.prependRight(loop.body.start, `{${step}`).appendLeft(loop.body.end, "}");
  output.prependRight(loop.start, `{${variables}`).appendLeft(loop.end, "}");
}
