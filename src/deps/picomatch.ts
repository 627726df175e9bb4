// @ts-types="npm:@types/picomatch@4.0.2"
export { default as picomatch } from "npm:picomatch@4.0.7";
