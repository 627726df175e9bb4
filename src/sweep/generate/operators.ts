// What can go wrong at each kind of node. The names, and the filler text, are those of StrykerJS, so that its
// `disable` comments apply and the two tools' results can be compared fault by fault.
import type * as t from "../../deps/babel_types.ts";
import { applyToPattern, regexChanges } from "./regex_changes.ts";
import { type SourceText, type Splice, splice } from "./source_text.ts";
import type { Site } from "./survey.ts";

/** One fault: splices in source order, which do not overlap. */
export interface Change {
  operator: string;
  splices: Splice[];
}

const table = <Value>(entries: Record<string, Value>) => new Map(Object.entries(entries));
const ARITHMETIC = table({ "+": "-", "-": "+", "*": "/", "/": "*", "%": "*" });
const COMPARISON = table({
  "<": ["<=", ">="],
  "<=": ["<", ">"],
  ">": [">=", "<="],
  ">=": [">", "<"],
  "==": ["!="],
  "!=": ["=="],
  "===": ["!=="],
  "!==": ["==="],
});
const ASSIGNMENT = table({
  "+=": "-=",
  "-=": "+=",
  "*=": "/=",
  "/=": "*=",
  "%=": "*=",
  "<<=": ">>=",
  ">>=": "<<=",
  "&=": "|=",
  "|=": "&=",
});
const LOGICAL_ASSIGNMENT = table({ "&&=": "||=", "||=": "&&=", "??=": "&&=" });
const DROPPED_METHODS = new Set(["charAt", "filter", "reverse", "slice", "sort", "substr", "substring", "trim"]);
const SWAPPED_METHODS = new Map([
  ["setUTCDate", "setTime"],
  ...[
    ["startsWith", "endsWith"],
    ["some", "every"],
    ["min", "max"],
    ["toUpperCase", "toLowerCase"],
    ["toLocaleUpperCase", "toLocaleLowerCase"],
    ["trimStart", "trimEnd"],
    ["setDate", "setTime"],
    ...["set", "setUTC"].flatMap((set) => [
      [`${set}FullYear`, `${set}Month`],
      [`${set}Hours`, `${set}Minutes`],
      [`${set}Seconds`, `${set}Milliseconds`],
    ]),
  ].flatMap(([one, other]): [string, string][] => [[one, other], [other, one]]),
]);
const FILLER = "Stryker was here";
/** Tokens that mean something else at the start of a statement, an arrow's body or a default export. */
const AMBIGUOUS_START = /^(?:[{@]|(?:function|class|let|async\s+function)\b)/;

const change = (operator: string, ...splices: Splice[]): Change => ({ operator, splices });
const whole = (operator: string, node: t.Node, text: string) => change(operator, splice(node.start!, node.end!, text));
const isText = (node: t.Node) => node.type === "StringLiteral" || node.type === "TemplateLiteral";
const isNamed = (node: t.Node, name: string) => node.type === "Identifier" && node.name === name;

/** Every fault at one node. */
export function changesAt(site: Site, source: SourceText): Change[] {
  const conditions = forcedValues(site).map((value) => whole("ConditionalExpression", site.node, value));
  return [...changesOfKind(site, source), ...conditions];
}

function changesOfKind(site: Site, source: SourceText): Change[] {
  const { node } = site;
  switch (node.type) {
    case "BinaryExpression":
      return binary(node, source);
    case "LogicalExpression":
      return [logical(node, site.parent!.node, source)];
    case "AssignmentExpression": {
      const operator = LOGICAL_ASSIGNMENT.get(node.operator) ?? (!isText(node.right) && ASSIGNMENT.get(node.operator));
      return operator ? [change("AssignmentOperator", swap(node, operator, source))] : [];
    }
    case "UnaryExpression":
      return unary(node, source);
    case "UpdateExpression": {
      const start = node.prefix ? node.start : node.end - 2;
      return [change("UpdateOperator", splice(start, start + 2, node.operator === "++" ? "--" : "++"))];
    }
    case "BooleanLiteral":
      return [whole("BooleanLiteral", node, String(!node.value))];
    case "StringLiteral":
    case "TemplateLiteral":
      return isName(site) ? [] : [emptiedText(node, source), ...regexInString(site)];
    case "RegExpLiteral":
      return regexChanges(node.pattern, node.flags).map(({ start, end, text }) =>
        change("Regex", splice(node.start + 1 + start, node.start + 1 + end, text))
      );
    case "ArrayExpression":
      return [whole("ArrayDeclaration", node, node.elements.length ? "[]" : `["${FILLER}"]`)];
    case "ObjectExpression":
      return node.properties.length && !isImportOption(site) ? [whole("ObjectLiteral", node, "{}")] : [];
    case "ArrowFunctionExpression":
      return node.body.type === "BlockStatement" || isNamed(node.body, "undefined")
        ? []
        : [whole("ArrowFunction", node, "() => undefined")];
    case "NewExpression":
      return arrayConstructor(node);
    case "CallExpression":
      return [...arrayConstructor(node), ...method(node, source)];
    case "OptionalCallExpression":
      return [...method(node, source), ...optionalLink(node, source)];
    case "OptionalMemberExpression":
      return optionalLink(node, source);
    case "BlockStatement":
      return node.body.length && !mustCallSuper(site.parent!) ? [whole("BlockStatement", node, "{}")] : [];
    case "ExpressionStatement":
      return node.expression.type === "CallExpression" && node.expression.callee.type !== "Super" &&
          !isNamed(node.expression.callee, "require")
        ? [whole("CallExpression", node, ";")]
        : [];
    case "ThrowStatement":
      return node.argument.type === "NewExpression" ? [whole("CallExpression", node, ";")] : [];
    case "ForStatement": {
      if (node.test) return [];
      const semicolon = node.init
        ? source.tokenAfter(node.init)
        : source.nextToken(source.nextToken(node.start + 3) + 1);
      return [change("ConditionalExpression", splice(semicolon, semicolon + 1, "; false"))];
    }
    case "SwitchCase": {
      if (!node.consequent.length) return [];
      const colon = node.test ? source.tokenAfter(node.test) : source.nextToken(node.start + "default".length);
      return [change("ConditionalExpression", splice(colon, node.end, ":"))];
    }
    default:
      return [];
  }
}

/** The constants that a condition is replaced by. */
function forcedValues({ node, key, parent }: Site): string[] {
  const holder = parent?.node;
  if (key === "test" && holder?.type === "IfStatement") return ["true", "false"];
  // A loop that never ends says nothing about the tests.
  if (key === "test" && /^(For|While|DoWhile)Statement$/.test(holder!.type)) return ["false"];
  const isCondition = node.type === "LogicalExpression"
    ? node.operator !== "??"
    : node.type === "BinaryExpression" && COMPARISON.has(node.operator);
  if (!isCondition) return [];
  // The other value would decide the whole condition, which has a fault of its own for that.
  if (holder?.type === "LogicalExpression" && holder.operator !== "??") return [String(holder.operator === "&&")];
  return ["true", "false"];
}

function swap(node: { left: t.Node; operator: string }, operator: string, source: SourceText): Splice {
  const start = source.tokenAfter(node.left);
  return splice(start, start + node.operator.length, operator);
}

function binary(node: t.BinaryExpression, source: SourceText): Change[] {
  const arithmetic = ARITHMETIC.get(node.operator);
  if (!arithmetic) {
    return (COMPARISON.get(node.operator) ?? []).map((other) => change("EqualityOperator", swap(node, other, source)));
  }
  const joinsText = isText(node.right) || isText(node.left.type === "BinaryExpression" ? node.left.right : node.left);
  return joinsText ? [] : [change("ArithmeticOperator", swap(node, arithmetic, source))];
}

/** Swaps the operator, with the parentheses that keep its operands, and its own place in a longer chain. */
function logical(node: t.LogicalExpression, parent: t.Node, source: SourceText): Change {
  const operator = node.operator === "&&" ? "||" : "&&";
  const isBare = (operand: t.Node) => !operand.extra?.parenthesized;
  const inChain = parent.type === "LogicalExpression" && isBare(node) && parent.operator !== "||";
  const leftIsLooser = operator === "&&" && node.left.type === "LogicalExpression" && isBare(node.left) &&
    node.left.operator !== "&&";
  const insert = (at: number, text: string) => text ? [splice(at, at, text)] : [];
  return change(
    "LogicalOperator",
    ...insert(node.start!, "(".repeat(Number(inChain) + Number(leftIsLooser))),
    ...insert(node.left.end!, leftIsLooser ? ")" : ""),
    swap(node, operator, source),
    ...insert(node.end!, inChain ? ")" : ""),
  );
}

function unary(node: t.UnaryExpression, source: SourceText): Change[] {
  const start = node.start!;
  if (node.operator === "+" || node.operator === "-") {
    return [change("UnaryOperator", splice(start, start + 1, ARITHMETIC.get(node.operator)!))];
  }
  if (node.operator !== "!" && node.operator !== "~") return [];
  const operand = source.nextToken(start + 1);
  const splices = AMBIGUOUS_START.test(source.text.slice(operand, operand + 80))
    ? [splice(start, operand, "("), splice(node.end!, node.end!, ")")]
    : [splice(start, operand, "")];
  return [change(node.operator === "!" ? "BooleanLiteral" : "UnaryOperator", ...splices)];
}

/** Whether a string names a module, a key or a symbol, or is no expression at all. */
function isName(site: Site): boolean {
  const { node, key } = site;
  const holder = site.parent!.node;
  if (holder.type === "ImportExpression" || isImportOption(site)) return true;
  if (holder.type === "CallExpression" && holder.arguments[0] === node && loadsModule(holder.callee)) return true;
  if (node.type === "TemplateLiteral") return false;
  if (key === "key") return !(holder.type === "ClassMethod" && holder.computed);
  return holder.type === "JSXAttribute" || holder.type === "ExpressionStatement" ||
    holder.type === "CallExpression" && isNamed(holder.callee, "Symbol");
}

function loadsModule(callee: t.Node): boolean {
  if (callee.type !== "MemberExpression") return isNamed(callee, "require");
  return (isNamed(callee.object, "vi") || isNamed(callee.object, "jest")) && callee.property.type === "Identifier" &&
    /mock|^(require|import)/i.test(callee.property.name);
}

function isImportOption(site: Site | undefined): boolean {
  // As deep as the string in `import(path, { with: { type: "json" } })`.
  for (let depth = 0; site && depth < 5; depth++, site = site.parent) if (site.key === "options") return true;
  return false;
}

function emptiedText(node: t.StringLiteral | t.TemplateLiteral, source: SourceText): Change {
  const quote = source.text[node.start!];
  const isEmpty = node.type === "StringLiteral" ? node.value === "" : node.end! - node.start! === 2;
  return whole("StringLiteral", node, quote + (isEmpty ? `${FILLER}!` : "") + quote);
}

function regexInString({ node, parent }: Site): Change[] {
  const call = parent!.node;
  if (node.type !== "StringLiteral" || call.type !== "NewExpression" || !isNamed(call.callee, "RegExp")) return [];
  const [pattern, flags] = call.arguments;
  if (pattern !== node) return [];
  return regexChanges(node.value, flags?.type === "StringLiteral" ? flags.value : "")
    .map((edit) => whole("Regex", node, JSON.stringify(applyToPattern(node.value, edit))));
}

function arrayConstructor(node: t.CallExpression | t.NewExpression): Change[] {
  if (!isNamed(node.callee, "Array")) return [];
  const call = node.arguments.length ? "Array()" : "Array([])";
  return [whole("ArrayDeclaration", node, node.type === "NewExpression" ? `new ${call}` : call)];
}

function method(node: t.CallExpression | t.OptionalCallExpression, source: SourceText): Change[] {
  const { callee } = node;
  if (callee.type !== "MemberExpression" && callee.type !== "OptionalMemberExpression") return [];
  if (callee.computed || callee.property.type !== "Identifier") return [];
  const other = SWAPPED_METHODS.get(callee.property.name);
  if (other) return [whole("MethodExpression", callee.property, other)];
  if (!DROPPED_METHODS.has(callee.property.name) || callee.object.type === "Super") return [];
  const unclosed = source.text.slice(node.start!, callee.start!).replace(/\/\/.*|\/\*[^]*?\*\/|\s/g, "");
  // The edit stays on the method's own line, unless what follows must join the object's.
  const start = source.postfixEnd(node.end!) > node.end!
    ? source.operandEnd(callee.object)
    : source.tokenAfter(callee.object);
  return [change("MethodExpression", splice(start, node.end!, ")".repeat(unclosed.length)))];
}

function optionalLink(node: t.OptionalMemberExpression | t.OptionalCallExpression, source: SourceText): Change[] {
  if (!node.optional) return [];
  const isMember = node.type === "OptionalMemberExpression";
  const base = isMember ? node.object : node.callee;
  const dot = !isMember || node.computed ? "" : base.type === "NumericLiteral" ? " ." : ".";
  const start = source.tokenAfter(base);
  return [change("OptionalChaining", splice(start, start + 2, dot))];
}

/** Compilers put a derived class's initialisers after its `super()`, and refuse a constructor that has none. */
function mustCallSuper({ node, parent }: Site): boolean {
  if (node.type !== "ClassMethod" || node.kind !== "constructor") return false;
  const { superClass, body } = parent!.parent!.node as t.Class;
  return Boolean(superClass) && (node.params.some((parameter) => parameter.type === "TSParameterProperty") ||
    body.body.some((member) => member.type === "ClassProperty" && member.value));
}
