// @ts-check
/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
// Runs in report.html as it stands, hence JavaScript. Text from the report only ever becomes a text node.

/** @typedef {import("./model.ts").CaseView} CaseView */
/** @typedef {Node | string | false | undefined} Child */

const PAGE_SIZE = 200;
/** How many of the first cases that were not caught start unfolded. */
const UNFOLDED = 3;

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const field = (id) => /** @type {HTMLInputElement | HTMLSelectElement} */ (byId(id));
/** @param {string} id */
const dataOf = (id) => JSON.parse(byId(id).textContent ?? "");

/** @type {import("./model.ts").PageModel} */
const model = dataOf("model");
const logs = new Map(model.logs);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Child[]} children
 */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  for (const child of children) if (child) node.append(child);
  return node;
}

/**
 * Builds a `details` element's content when it is first opened.
 * @param {HTMLDetailsElement} details
 * @param {() => Node} content
 */
function lazily(details, content) {
  details.addEventListener("toggle", () => details.append(content()), { once: true });
  return details;
}

/**
 * A changed line, with the part that differs from its counterpart marked.
 * @param {string} line
 * @param {string | undefined} other
 */
function changedLine(line, other) {
  if (other === undefined) return [line];
  const shorter = Math.min(line.length, other.length);
  let [head, tail] = [1, 0];
  while (head < shorter && line[head] === other[head]) head++;
  while (head + tail < shorter && line.at(-1 - tail) === other.at(-1 - tail)) tail++;
  // Whole words and operators read better than their differing letters.
  /** @type {(text: string, at: number) => boolean} */
  const splits = (text, at) => at > 1 && /^(\w\w|[-+*/<>=!&|]{2}|.[\udc00-\udfff])$/.test(text.slice(at - 1, at + 1));
  while (splits(line, head) || splits(other, head)) head--;
  while (splits(line, line.length - tail) || splits(other, other.length - tail)) tail--;
  const end = line.length - tail;
  return [line.slice(0, head), element("mark", "", line.slice(head, end)), line.slice(end)];
}

/** @param {string} diff */
function diffView(diff) {
  const view = element("div", "diff");
  const lines = diff.replace(/\n$/, "").split("\n");
  let [number, oldLeft, newLeft] = [0, 0, 0];
  lines.forEach((line, index) => {
    if (oldLeft <= 0 && newLeft <= 0) {
      const hunk = /^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@/.exec(line);
      if (hunk) [number, oldLeft, newLeft] = [Number(hunk[1]), Number(hunk[2] ?? 1), Number(hunk[3] ?? 1)];
      else if (line.startsWith("+++ ")) {
        const path = line === "+++ /dev/null" ? lines[index - 1] : line;
        view.append(element("div", "file", path.slice("+++ b/".length)));
      } else if (!line.startsWith("--- ")) view.append(element("div", "file", line));
      return;
    }
    const kind = line[0] === "+" ? "added" : line[0] === "-" ? "removed" : "";
    const isOld = line[0] === "-" || line[0] === " ";
    const first = kind === "added" ? index - 1 : index;
    const signs = [-1, 0, 1, 2].map((offset) => lines[first + offset]?.[0] ?? " ").join("");
    const other = kind && /^[^-]-\+[^+]$/.test(signs) ? lines[kind === "added" ? first : first + 1] : undefined;
    const code = element("code", "", ...changedLine(line, other));
    view.append(element("div", kind, element("span", "number", isOld && String(number++)), code));
    if (isOld) oldLeft--;
    if (line[0] === "+" || line[0] === " ") newLeft--;
  });
  return view;
}

/** @param {string[]} paths */
function logsView(paths) {
  const views = paths.filter((path) => logs.get(path) !== "").map((path) => {
    const link = element("a", "", path);
    link.href = `./${path.split("/").map(encodeURIComponent).join("/")}`;
    const text = logs.get(path);
    return element("div", "log", link, text === undefined ? " is not in this page." : element("pre", "", text));
  });
  return element("div", "", ...views.length ? views : [element("p", "muted", "No output.")]);
}

/** @param {import("./model.ts").StageView} stage */
function stageView({ name, outcome, logs }) {
  const summary = element("summary", "", name, " ", element("span", "muted", outcome));
  return lazily(element("details", "stage", summary), () => logsView(logs));
}

/** @param {CaseView} item */
function evidenceView({ reason, diff, facts, advice, stages, tags, id }) {
  /** @type {(label: string, content: Node) => Node[]} */
  const entry = (label, content) => [element("dt", "", label), element("dd", "", content)];
  const link = element("a", "", id);
  link.href = `#case=${id}`;
  const entries = [
    ...facts.flatMap(({ label, items }) =>
      entry(label, element("ul", "items", ...items.map((item) => element("li", "", item))))
    ),
    ...advice ? entry("Next", element("p", "advice", advice)) : [],
    ...stages.length ? entry("Logs", element("div", "", ...stages.map(stageView))) : [],
    ...entry("Case", element("p", "", link, ...tags.map((tag) => element("span", "tag", tag)))),
  ];
  const change = diff && diffView(diff);
  return element("div", "evidence", element("p", "reason", reason), change, element("dl", "", ...entries));
}

/** @param {CaseView} item */
function caseView(item) {
  const summary = element(
    "summary",
    "",
    element("span", `badge ${item.verdict}`, item.verdict),
    element("span", "title", element("b", "", item.id), " ", element("span", "muted", item.description)),
    element("span", "place", item.place),
    element("span", "tag", item.detection),
  );
  return lazily(element("details", "case", summary), () => evidenceView(item));
}

const verdictButtons = [...byId("verdicts").querySelectorAll("button")];
/** @type {Map<CaseView, string>} */
const searchTexts = new Map();
let matching = model.cases;

/** @param {CaseView} item */
function searchTextOf(item) {
  if (!searchTexts.has(item)) {
    const { id, description, place, reason, diff, tags, facts } = item;
    const parts = [id, description, place, reason, diff, ...tags, ...facts.flatMap(({ items }) => items)];
    searchTexts.set(item, parts.join("\n").toLowerCase());
  }
  return searchTexts.get(item) ?? "";
}

function showMore() {
  const shown = byId("cases").childElementCount;
  byId("cases").append(...matching.slice(shown, shown + PAGE_SIZE).map(caseView));
  const left = matching.length - shown - PAGE_SIZE;
  byId("more").hidden = left <= 0;
  byId("more").textContent = `Show more (${left} left)`;
}

/**
 * @param {CaseView[]} cases
 * @param {(item: CaseView) => boolean} unfolds
 */
function show(cases, unfolds) {
  matching = cases;
  byId("shown").textContent = `${cases.length} of ${model.cases.length}`;
  byId("cases").replaceChildren();
  showMore();
  cases.slice(0, UNFOLDED).forEach((item, index) =>
    byId("cases").children[index].toggleAttribute("open", unfolds(item))
  );
}

function applyFilters() {
  const verdicts = verdictButtons.filter((button) => button.ariaPressed === "true").map(({ value }) => value);
  const [search, file, tag, detection] = ["search", "file", "tag", "detection"].map((id) => field(id).value);
  const terms = search.toLowerCase().split(/\s+/).filter(Boolean);
  const cases = model.cases.filter((item) =>
    (!verdicts.length || verdicts.includes(item.verdict)) && (!file || item.path === file) &&
    (!tag || item.tags.includes(tag)) && (!detection || item.detection === detection) &&
    terms.every((term) => searchTextOf(item).includes(term))
  );
  show(cases, (item) => item.verdict !== "caught" || cases.length === 1);
}

/**
 * @param {string} id
 * @param {string[]} values
 * @param {number} least How many different values make the filter worth showing.
 */
function offer(id, values, least) {
  const distinct = [...new Set(values)].filter(Boolean).sort();
  for (const value of distinct) byId(id).append(new Option(value, value));
  byId(id).hidden = distinct.length < least;
}

const isDark = () => {
  const chosen = document.documentElement.style.colorScheme;
  return chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
};

/** @param {string} theme */
function setTheme(theme) {
  document.documentElement.style.colorScheme = theme;
  document.querySelector("mutation-test-report-app")?.setAttribute("theme", theme);
}

/** The viewer is large, so it is run only when someone asks for it. */
function loadSourceViewer() {
  if (customElements.get("mutation-test-report-app")) return;
  document.body.append(element("script", "", dataOf("viewer")));
  const viewer = Object.assign(document.createElement("mutation-test-report-app"), { report: dataOf("mutation") });
  viewer.setAttribute("theme", isDark() ? "dark" : "light");
  viewer.addEventListener("theme-changed", (event) => setTheme(/** @type {CustomEvent} */ (event).detail.theme));
  byId("source-view").append(viewer);
}

function route() {
  if (byId("viewer")) {
    // The source viewer keeps its own place in the address, under these two names.
    const view = /^#(mutant|test)/.test(location.hash) ? "source" : location.hash === "#files" ? "files" : "cases";
    for (const name of ["cases", "files", "source"]) {
      byId(`${name}-view`).hidden = name !== view;
      byId(`${name}-tab`).ariaCurrent = String(name === view);
    }
    if (view === "source") loadSourceViewer();
  }
  const linked = model.cases.find(({ id }) => location.hash === `#case=${id}`);
  if (!linked) return;
  field("search").value = linked.id;
  show([linked], () => true);
}

for (const { title, message, logs } of model.problems) {
  const output = logs.length > 0 && stageView({ name: "Logs", outcome: "", logs });
  byId("problems").append(element("div", "problem", element("h2", "", title), element("pre", "", message), output));
}
byId("resources")?.addEventListener("toggle", () => {
  for (const step of model.resourceSteps) byId("resources").append(stageView(step));
}, { once: true });

offer("file", model.cases.map(({ path }) => path ?? ""), 2);
offer("tag", model.cases.flatMap(({ tags }) => tags), 1);
offer("detection", model.cases.map(({ detection }) => detection), 2);
for (const id of ["search", "file", "tag", "detection"]) byId(id).addEventListener("input", applyFilters);
for (const button of verdictButtons) {
  button.addEventListener("click", () => {
    button.ariaPressed = String(button.ariaPressed !== "true");
    if (byId("cases-view").hidden) location.hash = "cases";
    applyFilters();
  });
}
byId("files-view")?.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLAnchorElement)) return;
  field("file").value = target.text;
  applyFilters();
});
byId("more").addEventListener("click", showMore);
byId("theme").addEventListener("click", () => setTheme(isDark() ? "light" : "dark"));
addEventListener("hashchange", route);
applyFilters();
route();
