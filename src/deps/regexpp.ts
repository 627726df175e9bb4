export { type AST, RegExpParser, visitRegExpAST } from "npm:@eslint-community/regexpp@4.12.4";
