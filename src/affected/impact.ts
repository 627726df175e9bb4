// Follows each case's definition, edits and tests through their imports, to the changed files.
import { Buffer } from "node:buffer";
import { basename, dirname, join, relative } from "node:path";
import type { RunContext } from "../campaign/context.ts";
import type { Suite } from "../campaign/suite.ts";
import { savedFaultFiles } from "../config/saved_faults.ts";
import { declaredTests } from "../evidence/expectation.ts";
import { inspect } from "../file_info.ts";
import { isScript } from "../file_kinds.ts";
import type { Case } from "../manifest/types.ts";
import { resolveEdits } from "../workspace/edits.ts";
import { deepestEntry, type Entry } from "../workspace/entry.ts";
import type { Snapshot } from "../workspace/snapshot.ts";
import type { Changes } from "./changes.ts";
import { ImportGraph, type Project, scanFile } from "./graph.ts";
import { Resolver } from "./resolver.ts";
import { type Scan, scan } from "./scan.ts";
import { suiteDoubt, SuiteFiles } from "./suite_files.ts";

/** A change reaches the case; with a `doubt`, it may. */
export interface Effect {
  doubt?: string;
}

/** Where a case starts from. Cases share the lists that are their suite's. */
interface Roots {
  definitions: string[][];
  code: string[][];
  doubt?: string;
}

export class Impact {
  /** Whether imports decide any case. */
  readonly followsImports: boolean;
  readonly #project: Project;
  readonly #definitions: ImportGraph;
  readonly #code: ImportGraph;
  readonly #configPath: string | undefined;
  readonly #roots = new Map<Case, Roots>();
  readonly #judges: Record<"definitions" | "code", (paths: string[]) => Effect | undefined>;
  readonly #suiteLists = new Map<string, string[]>();
  #suiteFiles: SuiteFiles | undefined;

  constructor(readonly context: RunContext, readonly changes: Changes, cases: { definition: Case; suite: Suite }[]) {
    const { snapshot, campaign } = context;
    const scans = new Map<string, Scan>();
    // The config may stand outside what is copied.
    const beside = [...changes.known].filter((path) => isScript(path) && inspect(path)?.isFile);
    const files = new Set([...copiedFiles(snapshot), ...beside]);
    this.#project = {
      root: snapshot.root,
      resolver: new Resolver(files, snapshot.surroundings.top, snapshot.hasWorkspacePackages),
      known: changes.known,
      scanOf: (path) => scans.getOrInsertComputed(path, scanFile),
    };
    this.#definitions = new ImportGraph(this.#project, false);
    this.#code = new ImportGraph(this.#project, true);
    this.#configPath = campaign.path && join(Deno.realPathSync(dirname(campaign.path)), basename(campaign.path));

    const config = this.#configPath ? [this.#configPath] : [];
    const saved = config.filter(isScript).flatMap(savedFaultFiles);
    this.#definitions.add([...config, ...saved]);
    // A file that does not show which case it holds may hold any.
    const owners = Map.groupBy(saved, (path) => this.#project.scanOf(path).caseId);
    const shared = [...config, ...owners.get(undefined) ?? []];
    for (const { definition, suite } of cases) {
      const doubt = suiteDoubt(suite) ?? (this.#configPath ? undefined : "the config is not a file");
      const code = doubt ? { code: [], doubt } : this.#codeOf(definition, suite);
      this.#roots.set(definition, { definitions: [shared, owners.get(definition.id) ?? []], ...code });
    }
    this.followsImports = this.#suiteFiles !== undefined;
    this.#judges = { definitions: this.#judge(this.#definitions), code: this.#judge(this.#code) };
  }

  /** Whether all that can load this file is known. Data is never: code reads it in too many ways. */
  isAttributed(path: string): boolean {
    return path === this.#configPath ||
      (isScript(path) && (this.#definitions.links.has(path) || this.#code.links.has(path)));
  }

  on(definition: Case): Effect | undefined {
    const { definitions, code, doubt } = this.#roots.get(definition)!;
    return surest([
      ...definitions.map(this.#judges.definitions),
      ...code.map(this.#judges.code),
      doubt ? { doubt } : undefined,
    ]);
  }

  #codeOf(definition: Case, suite: Suite): Omit<Roots, "definitions"> {
    const { snapshot } = this.context;
    const files = this.#suiteFiles ??= new SuiteFiles(this.#project, this.#code);
    const once = (kind: string, find: () => string[]) =>
      this.#suiteLists.getOrInsertComputed(kind + suite.key, () => {
        const paths = find();
        this.#code.add(paths);
        return paths;
      });
    const { changes = [], invalid } = resolveEdits(definition.edits, snapshot);
    const edited = changes.filter(({ before }) => before).map(({ path }) => join(snapshot.root, path));
    // A fault may import what the source does not.
    const faulted = changes.filter(({ path, after }) => after && isScript(path)).map(({ path, after }) =>
      this.#code.linksOf(join(snapshot.root, path), scan(path, Buffer.from(after!).toString()))
    );
    const declared = declaredTests(definition.expect).map((id) => files.fileOf(id));
    const runsAlone = definition.select === "expected" && declared.length > 0 && suite.adapter!.builtIn!.isolatesFiles;
    const own = [...edited, ...faulted.flatMap((links) => links.files), ...declared.flatMap((path) => path ?? [])];
    this.#code.add(own);
    const doubts = [
      invalid && "an edit no longer applies",
      declared.includes(undefined) && "a declared test is in no file",
      ...faulted.map(({ doubt }) => doubt),
    ];
    return {
      code: [
        own,
        once("setup", () => files.setupOf(suite)),
        runsAlone ? [] : once("tests", () => files.testsOf(suite)),
      ],
      doubt: doubts.find(Boolean) || undefined,
    };
  }

  #judge(graph: ImportGraph): (paths: string[]) => Effect | undefined {
    const { changed } = this.changes;
    const { root } = this.#project;
    // Of the changes that are not scripts, only documentation and what is not copied get this far.
    const hasProse = changed.values().some((path) => !isScript(path) && path !== this.#configPath);
    const reached = graph.spread((path) => changed.has(path));
    const doubted = graph.spread((path, { doubt, namesDocumentation }) =>
      doubt ??
        (hasProse && namesDocumentation && graph.followsStrings
          ? `${relative(root, path)} may read documentation`
          : undefined)
    );
    const effects = new Map<string[], Effect | undefined>();
    const effectOf = (path: string) =>
      reached.has(path) ? {} : doubted.has(path) ? { doubt: doubted.get(path) } : undefined;
    return (paths) => effects.getOrInsertComputed(paths, () => surest(paths.map(effectOf)));
  }
}

function surest(effects: (Effect | undefined)[]): Effect | undefined {
  return effects.find((effect) => effect && !effect.doubt) ?? effects.find(Boolean);
}

/** The snapshot's files as absolute paths, those in the rest of a monorepo too. A link is no file, so it resolves to nothing. */
function* copiedFiles(snapshot: Snapshot, entry?: Entry): Generator<string> {
  const { base, top } = snapshot.surroundings;
  entry ??= deepestEntry(snapshot.tree, relative(base, top));
  if (entry.kind === "file") yield join(base, entry.path);
  if (entry.kind !== "directory") return;
  for (const [name, child] of entry.children) {
    if (name !== "node_modules" && name !== ".git") yield* copiedFiles(snapshot, child);
  }
}
