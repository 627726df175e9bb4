// What a file is for, told from its path from the source root.

const TEST = [
  /(^|\/)(tests?|specs?|__tests__|__mocks__|__fixtures__|__snapshots__|fixtures|testdata|e2e)\//,
  /(^|[/._-])(test|spec|test-d|bench)\.[^./]+$|(^|\/)test(-|_(?!.*\.[cm]?[jt]sx?$))[^/]+$|\.snap$/,
  /(^|\/)(conftest\.py|tests\.(py|rs))$|_(tests|unittest)\.(py|rs|c|cc|cpp)$|(^|\/)Tests\//,
  /(Tests?|Spec)\.(java|kt|scala|groovy|cs|fs|swift|php|hs)$/,
];

const DOCUMENTATION = [
  /^([^/]+|(docs?|\.changeset|\.github)\/.+)\.(md|markdown|rst|adoc)$/i,
  /^docs?\/.+\.(png|jpe?g|gif|svg|webp)$/i,
  /(^|\/)(README|CHANGELOG|CHANGES|HISTORY|NEWS|LICEN[CS]E|NOTICE|AUTHORS|CONTRIBUTING)(\.(md|rst|txt|adoc))?$/,
];

const FRAMEWORK_CONFIG =
  /(^|\/)((vite|vitest|jest|babel)([.-][\w-]+)*[.-](config|workspace|projects|preset)(\.[\w-]+)+|\.(mocharc|babelrc|swcrc)(\.\w+)?|bunfig\.toml)$/;

/** JavaScript or TypeScript. */
export function isScript(path: string): boolean {
  return /\.[cm]?[jt]sx?$/.test(path);
}

/** A test in any language, or a helper, fixture or snapshot that serves tests. */
export function isTestFile(path: string): boolean {
  return TEST.some((pattern) => pattern.test(path));
}

export function isDocumentation(path: string): boolean {
  return !isTestFile(path) && DOCUMENTATION.some((pattern) => pattern.test(path));
}

/** The configuration of a JavaScript test framework, or of its compiler. */
export function isFrameworkConfig(path: string): boolean {
  return FRAMEWORK_CONFIG.test(path);
}

/** A config or a saved fault. */
export function isHeniFile(path: string): boolean {
  return /\.heni\.ts$|(^|\/)heni\.(config\.[^/]+|jsonc?)$/.test(path);
}
