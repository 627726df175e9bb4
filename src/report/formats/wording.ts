// What the formats say of a run and of a case. Everything returned is printable, and still to be escaped.
import { list } from "../../evidence/verdict/wording.ts";
import type { Expectation } from "../../manifest/types.ts";
import { duration, plural } from "../terminal/style.ts";
import type { CaseResult, ObservedFailure, Report, Score, StageSummary, Verdict } from "../types.ts";
import { printable } from "./printable.ts";

/** What each verdict means, most urgent first. */
export const VERDICTS: Record<Verdict, string> = {
  "infrastructure-error": "The evidence cannot be trusted.",
  "survived": "The tests passed with the fault in place.",
  "wrong-failure": "The tests failed, but not as declared.",
  "uncovered": "No test that could catch the fault ran.",
  "invalid-mutation": "The edit does not fit the source.",
  "unexpected-build-failure": "The faulty source did not build or load.",
  "timed-out": "The faulty source ran out of time.",
  "not-run": "The run was stopped first, or the baseline failed.",
  "caught": "The tests noticed the fault.",
};

/** The cases of each verdict that occurs, most urgent first. */
export function byVerdict(results: CaseResult[]): [Verdict, CaseResult[]][] {
  const groups = Map.groupBy(results, ({ verdict }) => verdict);
  return (Object.keys(VERDICTS) as Verdict[]).flatMap((verdict) => {
    const group = groups.get(verdict);
    return group ? [[verdict, group] as [Verdict, CaseResult[]]] : [];
  });
}

/** How much a case asks of the reader. A generated fault that hangs or does not load shows no gap in the tests. */
export function severityOf({ verdict, generated }: CaseResult): "error" | "warning" | undefined {
  if (verdict === "caught" || verdict === "not-run") return undefined;
  if (!generated || verdict === "infrastructure-error") return "error";
  return verdict === "timed-out" || verdict === "unexpected-build-failure" ? undefined : "warning";
}

/** The cases that ask for something to be done, most urgent first. */
export function findingsOf({ result }: Report): CaseResult[] {
  return byVerdict(result.results).flatMap(([, group]) => group.filter(severityOf));
}

/** Rounded down, so that only a perfect score reads 100%. */
export function percent({ value }: Score): string {
  return value === null ? "none" : `${Math.floor(value * 1000 + 1e-9) / 10}%`;
}

/** Such as "3 of 4 cases caught". */
export function headline({ run, result }: Report): string {
  const caught = result.results.filter(({ verdict }) => verdict === "caught").length;
  return `${caught} of ${plural(result.results.length, run.kind === "sweep" ? "generated fault" : "case")} caught`;
}

/** The score, and what stands apart from it. */
export function scoreLine({ run, result: { score, tallies } }: Report): string {
  const apart = [
    ["build rejections", tallies.buildRejections],
    ["crashes", tallies.crashes],
    ["controls", tallies.controls],
  ] as const;
  return [
    `Score ${percent(score)}${score.incomplete ? " (incomplete)" : ""}`,
    ...run.minScore === undefined ? [] : [`least allowed ${run.minScore}%`],
    ...apart.filter(([, { total }]) => total > 0).map(([name, { caught, total }]) => `${name} ${caught} of ${total}`),
  ].join(", ");
}

/** Something wrong with the run itself, which no case's verdict shows. */
export interface RunProblem {
  title: string;
  message: string;
  logs: string[];
}

export function problemsOf({ run, result }: Report): RunProblem[] {
  const titles = { baseline: "The baseline failed", control: "A control failed", infrastructure: "The run failed" };
  const problems = result.failures.map(({ kind, message, caseIds, logs }) => {
    const affected = caseIds.length ? `\nIt affects ${list(caseIds, 10)}.` : "";
    return { title: titles[kind], message: printable(message + affected), logs };
  });
  const add = (title: string, message: string) => problems.push({ title, message, logs: [] });
  if (result.recovered) {
    add("The report was recovered", "It was rebuilt from the journal of a run that may not have ended.");
  }
  if (result.status === "interrupted") add("The run was interrupted", "The cases that had not finished are not-run.");
  if (run.kind === "sweep" && result.status === "failed" && !result.failures.length) {
    add("The score is too low", `It is ${percent(result.score)}, and must be at least ${run.minScore}%.`);
  }
  return problems;
}

/** Such as `src/a.ts:3`, from the source root. */
export function placeOf({ path, line, generated }: CaseResult): string {
  const number = generated?.location.start.line ?? line;
  return printable([path, path && number].filter(Boolean).join(":"));
}

/** One kind of evidence about a case. */
export interface Fact {
  label: string;
  items: string[];
}

/** What was declared and what was seen, without the diff and the logs. */
export function factsOf(result: CaseResult): Fact[] {
  const { expect, caughtBy, failures, testsRun, replay, errors } = result;
  const facts: [string, string[] | undefined][] = [
    ["Expected", expect && expectationLines(expect)],
    caughtBy ? ["Caught by", [failureText(caughtBy)]] : ["Observed", failures.map(failureText)],
    ["Tests that ran", testsRun],
    ["Counterexample", replay?.counterexample],
    ["Replay token", replay && [`${replay.token} (${replay.generator})`]],
    ["Errors", errors?.filter((error) => error !== result.reason)],
  ];
  return facts.flatMap(([label, items]) => items?.length ? [{ label, items: items.map(printable) }] : []);
}

export function expectationLines(expect: Expectation): string[] {
  switch (expect.kind) {
    case "named-tests": {
      const how = [
        expect.throws === undefined ? "" : `, throwing ${JSON.stringify(expect.throws)}`,
        expect.message === undefined ? "" : `, saying ${JSON.stringify(expect.message)}`,
        expect.replayRequired ? ", and again on replay" : "",
      ].join("");
      return expect.failures.map((testId) => `${testId} fails${how}`);
    }
    case "diagnostic":
    case "build-rejection": {
      const stage = expect.kind === "diagnostic" ? expect.stage : "build";
      return [`the ${stage} exits ${expect.exitCode} and prints ${JSON.stringify(expect.outputContains)}`];
    }
    case "crash":
      return [`the program dies by signal ${expect.signal} after the probe ${JSON.stringify(expect.probe)}`];
    case "control":
      return ["the unchanged source passes"];
  }
}

function failureText({ testId, kind, type, message }: ObservedFailure): string {
  const how = {
    assertion: "failed by an assertion",
    error: "failed by an error",
    hook: "failed in a hook",
    timeout: "timed out",
    unknown: "failed",
  }[kind];
  const error = [!message.startsWith(type) && type, message].filter(Boolean).join(": ");
  return `${testId} ${how}\n${error}`.trimEnd();
}

/** Such as `["candidate test", "exit 1, 1 of 4 tests failed, 12 ms"]`. */
export function stageWords(
  { role, stage, resource, exitCode, signal, cutShort, counts, ...rest }: StageSummary,
): [string, string] {
  const outcome = [
    cutShort ?? signal ?? (exitCode !== null && `exit ${exitCode}`),
    counts && plural(counts.executed, "test"),
    counts?.failed && `${counts.failed} failed`,
    rest.durationMs < 1000 ? `${Math.round(rest.durationMs)} ms` : duration(rest.durationMs),
    rest.warm && "warm",
  ];
  return [[role, resource, stage].filter(Boolean).join(" "), outcome.filter(Boolean).join(", ")];
}

/** A case as plain text, for formats that have one field for it. */
export function caseText(result: CaseResult): string {
  const facts = factsOf(result).map(({ label, items }) => `${label}:\n${items.join("\n").replace(/^/gm, "  ")}`);
  const { description, reason, diff, advice, kind } = result;
  const parts = [`${description}\n${reason}`, diff?.trimEnd(), ...facts, `Detection: ${kind}`, advice];
  return printable(parts.filter(Boolean).join("\n\n"));
}
