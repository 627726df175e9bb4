export { default as viewerBundle } from "npm:mutation-testing-elements@3.9.0/mutation-test-elements.js" with { type: "text" };
