// What a guard needs to know of each loop.
import type { Node } from "../../deps/babel_types.ts";
import { type Span, spanOf } from "./source_text.ts";
import type { Site } from "./survey.ts";

export interface Loop extends Span {
  body: Span;
  /** Whether its own function can be suspended inside it. */
  waits: boolean;
  gauge?: Gauge;
}

/** The part of a loop's test whose values show whether the end is coming nearer. */
export interface Gauge {
  test: Span;
  /** The comparison, or the value, that must hold for the loop to go on. */
  condition: Span;
  /** The two sides of the comparison, or the one value. */
  sides: Span[];
  /** Whether nothing else can end the loop, but an error. */
  isOnlyExit: boolean;
  /** Whether it counts the items of a list of work, which may grow for long and still run out. */
  isBacklog: boolean;
}

const COMPARISON = /^(<=?|>=?|!==?)$/;

export function loopAt(site: Site): Loop {
  const { body, test, await: waits = false } = site.node as { body: Node; test?: Node | null; await?: boolean };
  let labelled = site;
  while (labelled.parent?.node.type === "LabeledStatement") labelled = labelled.parent;
  const gauge = test ? gaugeOf(test) : undefined;
  return { start: labelled.node.start, end: site.node.end, body: spanOf(body), waits, gauge };
}

function gaugeOf(test: Node): Gauge | undefined {
  let condition = test;
  while (condition.type === "LogicalExpression" && condition.operator === "&&") condition = condition.left;
  const sides = condition.type === "BinaryExpression" && COMPARISON.test(condition.operator)
    ? [condition.left, condition.right]
    : /^(Identifier|MemberExpression|UpdateExpression)$/.test(condition.type) && [condition];
  if (!sides) return undefined;
  const isSize = (side: Node) =>
    side.type === "MemberExpression" && side.property.type === "Identifier" &&
    /^(length|size)$/.test(side.property.name);
  return {
    test: spanOf(test),
    condition: spanOf(condition),
    sides: sides.map(spanOf),
    isOnlyExit: condition === test,
    isBacklog: sides.some(isSize) && sides.every((side) => isSize(side) || side.type === "NumericLiteral"),
  };
}

/** Tells the loops around a node, in its own function, if it can suspend them or leave them. */
export function noteInLoops(node: Node, around: Iterable<Loop>): void {
  const waits = node.type === "AwaitExpression" || node.type === "YieldExpression" ||
    node.type === "ForOfStatement" && node.await || node.type === "VariableDeclaration" && node.kind === "await using";
  const leaves = node.type === "BreakStatement" || node.type === "ReturnStatement" || node.type === "ThrowStatement" ||
    node.type === "ContinueStatement" && Boolean(node.label);
  for (const loop of waits || leaves ? around : []) {
    // While it is suspended, any other code may end it.
    if (waits) Object.assign(loop, { waits, gauge: undefined });
    else if (loop.gauge) loop.gauge.isOnlyExit = false;
  }
}
