import type { CaseResult, Detection, Report, Score, Verdict } from "./types.ts";

/** In a sweep, code that no test reaches counts against the score. */
export function scoreOf(results: CaseResult[], isSweep: boolean): Score {
  const scored = results.filter(({ kind }) => kind === "semantic-named" || kind === "generic-diagnostic");
  const count = (verdict: Verdict) => scored.filter((result) => result.verdict === verdict).length;
  const [caught, survived, uncovered] = [count("caught"), count("survived"), count("uncovered")];
  const counted: Verdict[] = isSweep ? ["caught", "survived", "uncovered"] : ["caught", "survived"];
  const total = caught + survived + (isSweep ? uncovered : 0);
  const incomplete = results.some(({ verdict }) => !counted.includes(verdict));
  return { value: total === 0 ? null : caught / total, caught, survived, uncovered, incomplete };
}

export function talliesOf(results: CaseResult[]): Report["result"]["tallies"] {
  const tally = (kind: Detection) => {
    const ofKind = results.filter((result) => result.kind === kind);
    return { caught: ofKind.filter(({ verdict }) => verdict === "caught").length, total: ofKind.length };
  };
  return {
    buildRejections: tally("expected-build-rejection"),
    crashes: tally("explicit-crash"),
    controls: tally("control-passed"),
  };
}
