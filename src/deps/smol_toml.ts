export { parse as parseToml, stringify as stringifyToml } from "npm:smol-toml@1.9.1";
