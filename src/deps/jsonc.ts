export { parse as parseJsonc, type ParseError, printParseErrorCode, visit } from "npm:jsonc-parser@3.3.1";
