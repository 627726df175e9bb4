import type { Node, Program } from "../../deps/babel_types.ts";
import { type Loop, loopAt, noteInLoops } from "./loops.ts";
import type { Span, Syntax } from "./source_text.ts";

/** A node of running code, in its surroundings. */
export interface Site {
  node: Syntax;
  parent: Site | undefined;
  /** The parent's property that holds the node. */
  key: string;
  /** The innermost statement or class member that holds the node. */
  statement: Syntax;
  /** The names of what the node is declared in. */
  scope: string;
  /** The nearest probe that every run passes before it evaluates the node. */
  probe: Probe;
  /** The probe at the start of the enclosing function or module. */
  entry: Probe;
  /** The probe before the node's own statements, if it has any. */
  opening?: Probe;
  /** Whether it declares a name that is visible outside it, even when it never runs. */
  hoists: boolean;
  /** Whether it is in a decorator or an enum, which tools read as well as run. */
  declarative: boolean;
  /** Whether it is in the operand of an `as`. */
  cast: boolean;
}

/** A place where code can note that it was reached, and the way to write that there. */
export interface Probe extends Span {
  form: "listed-statement" | "lone-statement" | "expression";
  /** Whether it is the end of a statement that has no semicolon. */
  isLast?: boolean;
}

export interface Survey {
  /** Parents come before their children. */
  sites: Site[];
  /** Outer loops come before inner ones; a loop's span includes its labels. */
  loops: Loop[];
  /** Whether the module has a `globalThis` of its own. */
  shadowsGlobal: boolean;
}

const words = (text: string) => new Set(text.split(" "));
const SKIPPED_KEYS = words(
  "loc extra typeAnnotation typeParameters typeArguments superTypeArguments returnType implements directives " +
    "specifiers attributes source",
);
const SKIPPED_NODES = words(
  "TSInterfaceDeclaration TSTypeAliasDeclaration TSDeclareFunction TSDeclareMethod TSIndexSignature " +
    "TSImportEqualsDeclaration ImportDeclaration ExportAllDeclaration DeclareModule TemplateElement",
);
const FUNCTIONS = words(
  "FunctionDeclaration FunctionExpression ArrowFunctionExpression ObjectMethod ClassMethod ClassPrivateMethod",
);
const FIELDS = words("ClassProperty ClassPrivateProperty ClassAccessorProperty");
const LOOPS = words("WhileStatement DoWhileStatement ForStatement ForInStatement ForOfStatement");
const STATEMENT_LISTS = words("Program BlockStatement StaticBlock TSModuleBlock");
const TYPE_WRAPPERS = words(
  "TSAsExpression TSSatisfiesExpression TSNonNullExpression TSTypeAssertion TSInstantiationExpression " +
    "TypeCastExpression",
);
const DECLARATIVE = words("Decorator TSEnumDeclaration EnumDeclaration");

const isField = (node: Node): boolean => FIELDS.has(node.type);

/** Walks a program once, leaving out types and imports. */
export function survey(program: Program): Survey {
  const sites: Site[] = [];
  const loops = new Map<Site, Loop>();
  const node = program as Syntax;
  const probe = openingOf(node) ?? { form: "listed-statement", start: node.end, end: node.end };
  const flags = { hoists: false, declarative: false, cast: false };
  const pending: Site[] = [
    { node, parent: undefined, key: "", statement: node, scope: "", probe, entry: probe, opening: probe, ...flags },
  ];
  for (let site = pending.pop(); site; site = pending.pop()) {
    sites.push(site);
    if (LOOPS.has(site.node.type)) loops.set(site, loopAt(site));
    noteHoisting(site);
    noteInLoops(site.node, loopsAround(site, loops));
    for (const child of childrenOf(site).reverse()) pending.push(child);
  }
  return { sites, loops: [...loops.values()], shadowsGlobal: shadowsGlobal(program, sites) };
}

function childrenOf(site: Site): Site[] {
  const children: Site[] = [];
  const properties = site.node as unknown as Record<string, unknown>;
  const scope = (site.scope + nameOf(site.node)).slice(-200);
  for (const key in properties) {
    const value = properties[key];
    if (typeof value !== "object" || !value) continue;
    if (SKIPPED_KEYS.has(key) && !/^(JSXOpeningElement|ImportExpression)$/.test(site.node.type)) continue;
    for (const child of Array.isArray(value) ? value : [value]) {
      if (isCode(child)) children.push(siteOf(child, site, key, scope));
    }
  }
  return children;
}

function isCode(value: { type?: unknown; declare?: boolean | null } | null): value is Syntax {
  return typeof value?.type === "string" && !value.declare && !SKIPPED_NODES.has(value.type) &&
    value.type !== "TSTypeParameterInstantiation";
}

function siteOf(node: Syntax, parent: Site, key: string, scope: string): Site {
  const form = formOf(node, parent.node, key);
  const opening = openingOf(node);
  let probe = parent.probe;
  if (form === "listed-statement" && parent.opening?.start === node.start) probe = parent.opening;
  else if (form) probe = { form, start: node.start, end: node.end, isLast: node.end === parent.statement.end };
  // A declared function can be called before, or without, its statement being passed.
  if (node.type === "FunctionDeclaration") probe = parent.entry;
  const isStatement = (form !== undefined && form !== "expression") || key === "body" && isField(node);
  return {
    node,
    parent,
    key,
    statement: isStatement ? node : parent.statement,
    scope,
    probe,
    entry: opening && holdsVariables(node, parent.node) ? opening : parent.entry,
    opening,
    hoists: false,
    declarative: parent.declarative || DECLARATIVE.has(node.type),
    cast: parent.cast || node.type === "TSAsExpression",
  };
}

function openingOf(node: Syntax): Probe | undefined {
  const statements = node.type === "SwitchCase"
    ? node.consequent
    : STATEMENT_LISTS.has(node.type)
    ? (node as Program).body
    : undefined;
  const first = statements?.[0];
  return first && { form: "listed-statement", start: first.start!, end: first.end! };
}

function holdsVariables(node: Node, parent: Node | undefined): boolean {
  return node.type === "BlockStatement" ? FUNCTIONS.has(parent!.type) : STATEMENT_LISTS.has(node.type);
}

/**
 * How a node gets a probe of its own, if it may run later than its parent, or not at all. None of these places is a
 * callee or an assignment's target, or starts a statement, so parentheses there change nothing but a function's name.
 */
function formOf(node: Syntax, parent: Syntax, key: string): Probe["form"] | undefined {
  if (STATEMENT_LISTS.has(parent.type) || parent.type === "SwitchCase" && key === "consequent") {
    return "listed-statement";
  }
  if (parent.type === "IfStatement" ? key !== "test" : key === "body" && isLoopOrWith(parent)) return "lone-statement";
  switch (parent.type) {
    case "LogicalExpression":
      return key === "right" ? "expression" : undefined;
    case "ConditionalExpression":
      return key !== "test" ? "expression" : undefined;
    case "ArrowFunctionExpression":
      return key === "body" && node.type !== "BlockStatement" ? "expression" : undefined;
    case "ForStatement":
      return key === "update" ? "expression" : undefined;
    case "DoWhileStatement":
    case "SwitchCase":
      return "expression";
    case "OptionalCallExpression":
      return key === "arguments" && node.type !== "SpreadElement" ? "expression" : undefined;
  }
  const isOptionalValue = isField(parent) ? key === "value" : key === "right" &&
    (parent.type === "AssignmentPattern" ||
      parent.type === "AssignmentExpression" && /^[&|?]{2}/.test(parent.operator));
  return isOptionalValue && !takesItsName(node) ? "expression" : undefined;
}

const isLoopOrWith = (node: Node) => LOOPS.has(node.type) || node.type === "WithStatement";

function takesItsName(node: Node): boolean {
  while (TYPE_WRAPPERS.has(node.type)) node = (node as { expression: Node }).expression;
  return FUNCTIONS.has(node.type) || node.type === "ClassExpression";
}

function nameOf(node: Node): string {
  const { id, key, left } = node as { id?: Node; key?: Node; left?: Node };
  let name = id ?? key ?? (node.type === "AssignmentExpression" ? left : undefined);
  if (name?.type === "MemberExpression") name = name.property;
  if (name?.type === "PrivateName") name = name.id;
  return name?.type === "Identifier" ? `/${name.name}` : name?.type === "StringLiteral" ? `/${name.value}` : "";
}

function noteHoisting({ node, parent }: Site): void {
  if (node.type === "FunctionDeclaration" || node.type === "VariableDeclaration" && node.kind === "var") {
    for (let site = parent; site && !site.hoists && !holdsVariables(site.node, site.parent?.node); site = site.parent) {
      site.hoists = true;
    }
  } else if (parent?.node.type === "SwitchCase" && node.type.endsWith("Declaration")) parent.hoists = true;
}

function* loopsAround({ parent }: Site, loops: Map<Site, Loop>): Generator<Loop> {
  for (let site = parent; site && !FUNCTIONS.has(site.node.type); site = site.parent) {
    if (loops.has(site)) yield loops.get(site)!;
  }
}

function shadowsGlobal(program: Program, sites: Site[]): boolean {
  const isGlobal = (node: Node) => node.type === "Identifier" && node.name === "globalThis";
  return sites.some(({ node, key, parent }) =>
    isGlobal(node) && (key === "id" || parent?.parent?.node.type === "ObjectPattern")
  ) || program.body.some((node) => node.type === "ImportDeclaration" && node.specifiers.some((s) => isGlobal(s.local)));
}
