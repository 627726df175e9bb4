// report.html: one file that works offline. The summary is written here; the script shows the cases a page at a time.
import type { RenderContext } from "../render.ts";
import { duration, plural } from "../terminal/style.ts";
import type { Report } from "../types.ts";
import { mutationReport } from "./mutation.ts";
import { modelOf } from "./page/model.ts";
import script from "./page/script.js" with { type: "text" };
import style from "./page/style.css" with { type: "text" };
import { escapeMarkup } from "./printable.ts";
import * as words from "./wording.ts";

const POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";

export async function render(report: Report, context: RenderContext): Promise<string> {
  const { run, result } = report;
  const isSweep = run.kind === "sweep";
  const viewer = isSweep && (await import("../../deps/mutation_elements.ts")).viewerBundle;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>Heni: ${result.status}, ${words.headline(report)}</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
${header(report)}
<main>
<div id="problems"></div>
${list("notices", result.notices)}
${isSweep ? TABS : ""}
<section id="cases-view" aria-label="Cases">
<div class="filters">
<input id="search" type="search" placeholder="Search cases, code and tests" aria-label="Search">
<select id="file" aria-label="File"><option value="">All files</option></select>
<select id="tag" aria-label="Tag"><option value="">All tags</option></select>
<select id="detection" aria-label="Detection"><option value="">All detections</option></select>
<output id="shown"></output>
</div>
<noscript><p class="problem">The cases need JavaScript. They are also in report.json.</p></noscript>
<div id="cases"></div>
<button id="more" type="button" hidden></button>
</section>
${isSweep ? filesView(report) + SOURCE_VIEW : ""}
</main>
${footer(report)}
${data("model", modelOf(report, context))}
${viewer ? data("viewer", viewer) + data("mutation", mutationReport(report)) : ""}
<script type="module">${script}</script>
</body>
</html>
`;
}

const TABS = `<nav aria-label="Views">
<a href="#cases" id="cases-tab">Faults</a><a href="#files" id="files-tab">Files</a><a href="#mutant" id="source-tab">Source</a>
</nav>`;

const SOURCE_VIEW = `<section id="source-view" aria-label="Source" hidden>
<p class="muted">This viewer counts a timeout as detected, so its score can be higher than Heni's.</p>
</section>`;

/** With no `<` in it, no text can end the element. */
function data(id: string, value: unknown): string {
  return `<script type="application/json" id="${id}">${JSON.stringify(value).replaceAll("<", "\\u003c")}</script>`;
}

function list(className: string, items: string[]): string {
  const entries = items.map((item) => `<li>${escapeMarkup(item)}</li>`).join("");
  return entries && `<ul class="${className}">${entries}</ul>`;
}

function header(report: Report): string {
  const { run, result } = report;
  const groups = words.byVerdict(result.results);
  const bar = groups.map(([verdict, { length }]) => `<i class="${verdict}" style="flex-grow:${length}"></i>`);
  const totals = groups.map(([verdict, { length }]) =>
    `<button type="button" class="${verdict}" value="${verdict}" aria-pressed="false" title="${
      words.VERDICTS[verdict]
    }">` +
    `<b>${length}</b> ${verdict}</button>`
  );
  const facts = [
    run.startedAt.replace(/T(\d\d:\d\d).*Z$/, " $1 UTC"),
    duration(result.durationMs),
    plural(run.workers, "worker"),
    run.fresh && "fresh",
    run.shard && `shard ${run.shard.index} of ${run.shard.count}`,
  ];
  return `<header>
<div class="top">
<span class="brand">Heni</span><span class="muted">${escapeMarkup(facts.filter(Boolean).join(" · "))}</span>
<button id="theme" type="button" aria-label="Switch between light and dark">◐</button>
</div>
<h1>${words.headline(report)} <span class="badge ${result.status}">${result.status}</span></h1>
<p class="muted">${words.scoreLine(report)}</p>
<div class="bar" aria-hidden="true">${bar.join("")}</div>
<div id="verdicts" role="group" aria-label="Filter by verdict">${totals.join("")}</div>
</header>`;
}

function filesView({ result }: Report): string {
  const files = Object.entries(result.fileScores ?? {}).sort(([, a], [, b]) => (a.value ?? 1) - (b.value ?? 1));
  const rows = files.map(([path, score]) =>
    `<tr><th scope="row"><a href="#cases">${escapeMarkup(path)}</a></th>` +
    `<td class="meter"><div class="bar"><i class="caught" style="flex-grow:${score.caught}"></i>` +
    `<i class="survived" style="flex-grow:${score.survived}"></i>` +
    `<i class="uncovered" style="flex-grow:${score.uncovered}"></i></div></td>` +
    `<td>${words.percent(score)}</td><td>${score.caught}</td><td>${score.survived}</td><td>${score.uncovered}</td></tr>`
  );
  return `<section id="files-view" aria-label="Files" hidden><table>
<thead><tr><th>File</th><td colspan="2">Score</td><td>Caught</td><td>Survived</td><td>Uncovered</td></tr></thead>
<tbody>${rows.join("\n")}</tbody>
</table></section>`;
}

function footer({ run, result }: Report): string {
  const commands = Object.entries(run.commands).map(([name, command]) =>
    `${name}: ${[command.executable, ...command.arguments].join(" ")}`
  );
  return `<footer>
${commands.length ? `<details><summary>Commands</summary>${list("items", commands)}</details>` : ""}
${result.resourceSteps.length ? '<details id="resources"><summary>Resource steps</summary></details>' : ""}
<p class="muted">${escapeMarkup(`Heni ${run.heniVersion} · run ${run.id} · source ${run.sourceId.slice(0, 12)}`)}</p>
</footer>`;
}
