// What one script can load or read, as far as its text shows.
import type { CallExpression, NewExpression, Node, OptionalCallExpression } from "../deps/babel_types.ts";
import { isScript } from "../file_kinds.ts";
import { Refusal } from "../refusal.ts";
import { parseFile } from "../sweep/generate/parse.ts";
import { SourceText } from "../sweep/generate/source_text.ts";

export interface Scan {
  /** Specifiers, those of types included. */
  imports: string[];
  /** Its other strings, any of which may name a file to a mocking library or a framework. */
  strings: string[];
  /** What it does that may reach any file, as the end of a sentence. */
  doubt?: string;
  declaresTests?: boolean;
  /** The ID in its `export default fault("ID", ...)`. */
  caseId?: string;
}

type Call = CallExpression | NewExpression | OptionalCallExpression;

const STARTS = "starts a child process or a worker";
const READS = "reads files whose names it computes, or scripts";
const COMPUTES = "has a computed import";

const DOUBTFUL_MODULES: [RegExp, string][] = [
  [/^(child_process|cluster|worker_threads|execa|cross-spawn|nano-spawn|tinyexec|zx|shelljs|bun|@david\/dax)$/, STARTS],
  [/^(piscina|tinypool|workerpool|node-pty)$/, STARTS],
  [/^(glob|fast-glob|globby|tinyglobby|fdir|@std\/fs|require-(all|dir|directory)|@fastify\/autoload)$/, READS],
  [/^(vm|jiti|import-fresh|esbuild|rollup|webpack)$/, "compiles or evaluates code"],
];
const DOUBTFUL_NAMES: [RegExp, string][] = [
  [/^(Deno\.(Command|run|spawn\w*)|Bun\.(spawn\w*|\$)|Worker|SharedWorker)$/, STARTS],
  [/^(import\.meta\.glob\w*|require\.context|process\.getBuiltinModule|Bun\.(Glob|build)|eval)$/, COMPUTES],
];
const LOADER =
  /^((module\.|require\.main\.)?require|(require|import\.meta)\.resolve|createRequire\(\)|proxyquire|rewire|esmock|(jest|vi)\.(require|import)(Actual|Mock))$/;
const READER =
  /(^|\.)(read(Text)?File|readJ(son|SON)|read[dD]ir|opendir|createReadStream|copyFile|cp|glob)(Sync)?$|^(fs\w*(\.promises)?|Deno)\.open(Sync)?$|^(openSync|Bun\.file)$/;
const PATH_BUILDER = /(^|\.)(join|resolve|URL|fileURLToPath|pathToFileURL|fromFileUrl)$/;
const OWN_PLACE = /^(__dirname|__filename|import\.meta\.\w+|(process|Deno)\.cwd\(\))$/;
const TEST_DECLARATION = /^(Deno\.test|describe|suite|it|test)(\.|$)/;

export function scan(path: string, text: string): Scan {
  try {
    return new Scanner(parseFile(path, new SourceText(text)).program).result;
  } catch (error) {
    if (!(error instanceof Refusal || error instanceof RangeError)) throw error;
    return { imports: [], strings: [], doubt: "does not parse" };
  }
}

/** The package that a bare specifier names, with no scheme, version or subpath. */
export function packageName(specifier: string): string {
  return /^(?:(?:node|npm|jsr):\/?)?((?:@[^/]+\/)?[^/@]*)/.exec(specifier)![1];
}

class Scanner {
  readonly result: Scan = { imports: [], strings: [] };
  /** Each name's initial value; `undefined` where it has several, or is assigned to. */
  readonly #values = new Map<string, Node | undefined>();
  /** The names under which things were imported. */
  readonly #originals = new Map<string, string>();
  readonly #specifiers = new Set<Node>();

  constructor(program: Node) {
    const nodes = descendants(program);
    for (const node of nodes) this.#noteBinding(node);
    for (const node of nodes) this.#visit(node);
  }

  #noteBinding(node: Node): void {
    const bind = (target: Node, value?: Node | null) => {
      if (target.type !== "Identifier") return;
      this.#values.set(target.name, this.#values.has(target.name) ? undefined : value ?? undefined);
    };
    if (node.type === "VariableDeclarator") bind(node.id, node.init);
    else if (node.type === "AssignmentExpression" || node.type === "AssignmentPattern") bind(node.left);
    else if (node.type === "ImportSpecifier") this.#originals.set(node.local.name, nameOf(node.imported));
    else if ("params" in node) node.params.forEach((parameter) => bind(parameter));
  }

  #visit(node: Node): void {
    const { result } = this;
    if ("source" in node && node.source) this.#load(node.source);
    else if (node.type === "TSExternalModuleReference") this.#load(node.expression);
    else if ("callee" in node && "arguments" in node) this.#call(node);
    else if (node.type === "ExportDefaultDeclaration" && node.declaration.type === "CallExpression") {
      const { callee, arguments: [id] } = node.declaration;
      if (/(^|\.)(fault|control)$/.test(nameOf(callee))) result.caseId = literal(id);
    } else if (node.type === "TemplateElement") result.strings.push(node.value.raw);
    else if (node.type === "StringLiteral" && !this.#specifiers.has(node)) result.strings.push(node.value);
    else if (node.type === "MemberExpression" && /^(Deno|Bun)$/.test(nameOf(node.object))) this.#use(nameOf(node));
  }

  #use(name: string): void {
    this.result.doubt ??= DOUBTFUL_NAMES.find(([pattern]) => pattern.test(name))?.[1];
  }

  #load(argument: Node | undefined): void {
    const specifier = literal(argument);
    if (specifier === undefined) return void (this.result.doubt ??= COMPUTES);
    this.#specifiers.add(argument!);
    this.result.imports.push(specifier);
    this.result.doubt ??= DOUBTFUL_MODULES.find(([pattern]) => pattern.test(packageName(specifier)))?.[1];
  }

  #call(call: Call): void {
    const written = nameOf(call.callee);
    const value = this.#values.get(written);
    const name = this.#originals.get(written) ?? written;
    const [first] = call.arguments;
    this.#use(name);
    if (TEST_DECLARATION.test(name)) this.result.declaresTests = true;
    if (name === "import" || LOADER.test(name) || (value && /(^|\.)createRequire\(\)$/.test(nameOf(value)))) {
      return this.#load(first);
    }
    const buildsPath = PATH_BUILDER.test(name) && call.arguments.length > 1 &&
      call.arguments.some((argument) => OWN_PLACE.test(nameOf(argument)));
    if (!buildsPath && !READER.test(name)) return;
    // A data file that changes selects every case anyway. A folder or a script could hold any changed module.
    const ending = this.#ending(buildsPath ? call : first);
    const isNamed = /[^./]\.\w+$|^\.\w+$/.test(ending) && (buildsPath || !isScript(ending));
    if (!isNamed) this.result.doubt ??= READS;
  }

  /** The text that a path is known to end with. */
  #ending(node: Node | undefined, depth = 0): string {
    if (!node || depth > 20) return "";
    const next = (inner: Node | undefined) => this.#ending(inner, depth + 1);
    if (node.type === "StringLiteral") return node.value;
    if (node.type === "TemplateLiteral") return node.quasis.at(-1)!.value.raw;
    if (node.type === "BinaryExpression") return next(node.right);
    if (node.type === "Identifier") return next(this.#values.get(node.name));
    if (node.type !== "CallExpression" && node.type !== "NewExpression") return "";
    const name = nameOf(node.callee);
    return PATH_BUILDER.test(name) ? next(node.arguments.at(/(^|\.)URL$/.test(name) ? 0 : -1)) : "";
  }
}

/** Parents come before their children. */
function descendants(root: Node): Node[] {
  const nodes = [root];
  for (const node of nodes) {
    for (const child of Object.values(node).flat()) if (typeof child?.type === "string") nodes.push(child);
  }
  return nodes;
}

function literal(node: Node | undefined): string | undefined {
  if (node?.type === "StringLiteral") return node.value;
  return node?.type === "TemplateLiteral" && node.quasis.length === 1 ? node.quasis[0].value.raw : undefined;
}

/** The end of an expression as a dotted name, such as `import.meta.glob` or `process.cwd()`. */
function nameOf(node: Node, depth = 4): string {
  if (depth === 0) return "";
  switch (node.type) {
    case "Identifier":
      return node.name;
    case "Import":
      return "import";
    case "MetaProperty":
      return `${node.meta.name}.${node.property.name}`;
    case "MemberExpression":
    case "OptionalMemberExpression":
      return `${nameOf(node.object, depth - 1)}.${literal(node.property) ?? nameOf(node.property, 1)}`;
    case "CallExpression":
      return `${nameOf(node.callee, depth - 1)}()`;
    case "TSNonNullExpression":
      return nameOf(node.expression, depth);
    default:
      return "";
  }
}
