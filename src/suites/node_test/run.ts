import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import type { RunRequest } from "../../../adapters/js/protocol.ts";
import type { SuiteEvidence } from "../../evidence/suite_evidence.ts";
import type { Attempt } from "../adapter.ts";
import { collectEvidence } from "../js/collect.ts";
import { runRequest, storeRequest } from "../js/request.ts";
import { transformerEnvironment } from "../js/transformers.ts";
import { NODE_TEST_ASSETS } from "./assets.ts";
import { keptFlags, needsAllFiles } from "./flags.ts";
import { amongTestFiles, literalGlob, testFiles } from "./test_files.ts";

export const INSTALL_HINT = "Install Node 20 or later: https://nodejs.org/en/download";

interface NodeFacts {
  major: number;
  requiresEsm: boolean;
}

const knownPrograms = new Map<string, NodeFacts>();

async function factsOf(attempt: Attempt): Promise<NodeFacts | undefined> {
  const { program } = attempt;
  if (knownPrograms.has(program)) return knownPrograms.get(program);
  const { stdout } = await attempt.exec({ program, arguments: ["--version"], query: true });
  const [major, minor] = /^v(\d+)\.(\d+)/.exec(stdout)?.slice(1).map(Number) ?? [];
  if (major === undefined) return undefined;
  const requiresEsm = major > 22 || major === 22 && minor >= 12 || major === 20 && minor >= 19;
  return knownPrograms.set(program, { major, requiresEsm }).get(program);
}

/** `undefined` leaves the choice to Node. */
function filesToRun(attempt: Attempt, { files }: RunRequest): string[] | undefined {
  if (files && !needsAllFiles(attempt.arguments)) return amongTestFiles(files.map(({ path }) => path), attempt);
  return attempt.files.length > 0 ? testFiles(attempt) : undefined;
}

export async function runNodeTest(attempt: Attempt): Promise<SuiteEvidence> {
  const node = await factsOf(attempt);
  if (!node || node.major < 20) {
    const message = `${attempt.program} is ${node ? `Node ${node.major}` : "no working Node"}. ${INSTALL_HINT}`;
    return { tests: [], problems: [{ kind: "protocol", message }] };
  }
  const request = runRequest(attempt);
  const files = filesToRun(attempt, request)?.map((path) => `./${relative(attempt.cwd, path)}`);
  if (files?.length === 0) return { tests: [], problems: [] };

  const directory = join(await attempt.install(NODE_TEST_ASSETS), "node_test");
  const urlOf = (name: string) => pathToFileURL(join(directory, name)).href;
  await attempt.exec({
    program: attempt.program,
    arguments: [
      "--test",
      // `--import` would send every test file through the ES module loader, past hooks such as ts-node's.
      node.requiresEsm ? `--require=${join(directory, "preload.js")}` : `--import=${urlOf("preload.js")}`,
      ...["spec", urlOf("reporter.js")].flatMap((
        name,
      ) => [`--test-reporter=${name}`, "--test-reporter-destination=stdout"]),
      ...keptFlags(attempt.arguments),
      ...(node.major > 20 ? files?.map(literalGlob) : files) ?? [],
    ],
    environment: { ...storeRequest(attempt, request), ...transformerEnvironment(attempt) },
  });
  return collectEvidence(request, attempt);
}
