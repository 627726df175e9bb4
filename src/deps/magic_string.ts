export { default as MagicString } from "npm:magic-string@1.5.4";
