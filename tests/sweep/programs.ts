// Random programs that record what they compute, laid out so as to invite mistakes of precedence and semicolons.
import fc from "npm:fast-check@4.11.0";

export const edit = (source, { start, end, replacement }) => source.slice(0, start) + replacement + source.slice(end);

const gap = fc.constantFrom(" ", " ", "\n", "\r\n", "/* ) */", " // (\n");
const joined = (...parts) =>
  fc.tuple(...parts.map((part) => typeof part === "string" ? fc.constant(part) : part)).map((all) => all.join(""));
const some = (...choices) => fc.oneof({ maxDepth: 4, depthIdentifier: "program" }, ...choices);

const { statements } = fc.letrec((tie) => {
  const [value, operand, statement] = [tie("value"), tie("operand"), tie("statement")];
  const chain = (...operators) => {
    const operator = fc.constantFrom(...operators);
    return joined(operand, gap, operator, operand, operator, gap, operand);
  };
  const end = fc.constantFrom(";", "\n", ";\n");
  const block = joined("{", tie("statements"), "}");
  return {
    operand: some(
      fc.constantFrom("a", "b", "0", "2", "true", "false", "null", '""', "'s'", "`t\n`", "o?.p?.q", "o.m?.()", "(a++)"),
      joined("(", value, ")"),
      joined(fc.constantFrom("!", " -", " +", "~", "typeof "), operand),
      joined("see(", value, ")"),
      joined("[", value, ",", gap, value, "]", fc.constantFrom(".length", "\n.slice(1)", ".some(x => x)", "[0]")),
      joined("({ k:", gap, value, "}).k"),
      joined("((x = ", value, ") =>", gap, value, ")()"),
      joined("(class { f = ", value, "; static g = () => 1 }).g.name"),
      joined(" /^\\d+[a-s]$/.test(", value, ")"),
    ),
    value: some(
      operand,
      chain("&&", "||"),
      chain("??"),
      chain("+ ", "- ", "*", "%", "<= ", "===", "> "),
      joined(operand, " ? ", value, gap, ":", value),
    ),
    statement: some(
      joined("see(", value, ")", end),
      joined(fc.constantFrom("a = ", "b += ", "b ||= ", "var v = "), value, end),
      joined("a", gap, "&& see(1) &&", operand, end),
      joined("if (", value, ")", statement),
      joined("if (", value, ")", block, "else ", statement),
      joined("for (let i = 0; i < 2; i++)", statement),
      joined(
        "{ let n = 2; while (",
        fc.constantFrom("n--", "(n) >= 1 + 0 && n--", "0 !== n--", "n-- > 0 && 1 && 2"),
        ")",
        statement,
        "}",
      ),
      joined("for (const x of [1,", value, "]) { if (x === 1) continue;", statement, "}"),
      joined("do ", statement, "while (false)", end),
      joined("switch (", value, ") { case 0:", statement, "case true:", statement, "break; default:", statement, "}"),
      joined("{ see(f()); function f(x = ", value, ") {", statement, "return x } }"),
      joined("try { if (", value, ") throw new Error('e');", statement, "} catch", block),
      joined("see(v)", end),
    ),
    statements: fc.array(statement, { minLength: 1, maxLength: 3 }).map((all) => all.join("")),
  };
});

/** The body of a function of `see`. */
export const program = joined("let a = 1, b = 0; const o = { m() { return this === o } };\n", statements);
