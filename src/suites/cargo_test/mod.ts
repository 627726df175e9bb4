// `cargo test`. Stable Rust reports tests only as text: see `libtest.ts` for why that can be trusted.
import type { SuiteEvidence } from "../../evidence/suite_evidence.ts";
import { numberRepeats } from "../../evidence/test_id.ts";
import type { Adapter, Attempt } from "../adapter.ts";
import { parseArguments } from "./command_line.ts";
import { readList } from "./libtest.ts";
import { type Metadata, readMetadata } from "./metadata.ts";
import { type Context, sectionEvidence } from "./results.ts";
import { CargoOutput, type Section } from "./sections.ts";
import { type Invocation, invocationsOf } from "./selection.ts";
import { Sources } from "./source.ts";

const ENVIRONMENT = {
  CARGO_TERM_COLOR: "never",
  CARGO_TERM_QUIET: "false",
  CARGO_TERM_VERBOSE: "false",
  CARGO_TERM_PROGRESS_WHEN: "never",
  RUST_TEST_NOCAPTURE: "0",
  INSTA_UPDATE: "no",
  INSTA_FORCE_PASS: "0",
};

/** Cargo names each binary on stderr and the binary reports on stdout, so only one stream keeps them in order. */
const JOIN_STREAMS = 'unset UPDATE_EXPECT TRYBUILD TRYCMD SNAPSHOTS; exec "$@" 2>&1';

export const adapter: Adapter = {
  installHint: "Install Rust from https://rustup.rs and put cargo on PATH.",
  retain: ["target"],

  async run(attempt) {
    const line = parseArguments(attempt.arguments);
    const metadata = await readMetadata(attempt, line);
    if (typeof metadata === "string") {
      // Again as part of the attempt, so that its log and its exit code show the cause.
      await cargoTest(attempt, { cargo: line.cargo.flat(), harness: line.harness, docs: false });
      return { tests: [], problems: [{ kind: "load", message: metadata.trim() }] };
    }
    const parts: SuiteEvidence[] = [];
    for (const invocation of invocationsOf(attempt, line, metadata)) {
      const { evidence, isOver } = await evidenceOf(attempt, invocation, metadata);
      parts.push(...evidence);
      if (isOver) break;
    }
    return {
      tests: numberRepeats(parts.flatMap((part) => part.tests)),
      problems: parts.flatMap((part) => part.problems),
      loadedFromCheckout: [...new Set(parts.flatMap((part) => part.loadedFromCheckout ?? []))],
    };
  },
};

async function evidenceOf(attempt: Attempt, invocation: Invocation, metadata: Metadata) {
  const { output, exit } = await cargoTest(attempt, invocation);
  if (invocation.docs) output.splitDocs(new Set(metadata.packages.map(({ id }) => id)));
  const loadedFromCheckout = output.artifacts.filter(({ package_id }) => /(^|\()path\+/.test(package_id))
    .map(({ target }) => target.src_path)
    .filter((path) => path.startsWith(`${attempt.checkout}/`) && !path.startsWith(`${attempt.root}/`));
  const evidence: SuiteEvidence[] = [{ tests: [], problems: [], loadedFromCheckout }];
  if (exit.code && output.sections.length === 0) {
    const text = output.diagnostics.join("\n");
    evidence[0].problems.push({
      kind: "load",
      message: text.slice(Math.max(0, text.search(/^error/m))).slice(0, 4000),
    });
  }

  const listings = new Map<string, Promise<{ output: CargoOutput }>>();
  const listed = async ({ target }: Section, ...flags: string[]) => {
    const harness = [
      ...invocation.harness.filter((flag) => !flags.length || !/ignored$/.test(flag)),
      "--list",
      ...flags,
    ];
    if (!listings.has(flags.join())) listings.set(flags.join(), cargoTest(attempt, { ...invocation, harness }, true));
    const { sections } = (await listings.get(flags.join())!).output;
    const lines = sections.find((section) => section.target.src_path === target.src_path)?.lines ?? [];
    const end = lines.findIndex((line) => /^\d+ tests?, \d+ benchmarks?$/.test(line));
    return readList(lines.slice(0, end + 1));
  };
  const context: Context = {
    ...attempt,
    sources: new Sources(attempt.root),
    workspace: metadata.workspace_root,
    list: async (section) => ({ names: await listed(section), ignored: await listed(section, "--ignored") }),
  };
  // The binary that was running when Heni ended the process has nothing to say.
  for (const section of output.sections.slice(0, exit.cutShort ? -1 : undefined)) {
    evidence.push(await sectionEvidence(section, context));
  }
  return { evidence, isOver: exit.cutShort || !output.built || attempt.bail && exit.code !== 0 };
}

async function cargoTest(attempt: Attempt, { cargo, harness }: Invocation, query = false) {
  const output = new CargoOutput();
  const exit = await attempt.exec({
    program: "/bin/sh",
    arguments: [
      ...["-c", JOIN_STREAMS, "cargo", attempt.program, "test", "--message-format=json-render-diagnostics"],
      ...attempt.bail ? [] : ["--no-fail-fast"],
      ...cargo,
      ...harness.length > 0 ? ["--", ...harness] : [],
    ],
    environment: ENVIRONMENT,
    query,
    onLine: (line) => output.read(line),
  });
  return { output, exit };
}
