export { parse, type ParserPlugin } from "npm:@babel/parser@8.1.9";
