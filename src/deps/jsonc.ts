export { parse as parseJsonc, printParseErrorCode, visit } from "npm:jsonc-parser@3.3.1";
