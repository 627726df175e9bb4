export { parse as parseShell } from "npm:shell-quote@1.12.1";
