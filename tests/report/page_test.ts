// report.html in real Chromium.
import assert from "node:assert/strict";
import { render } from "../../src/report/formats/html.ts";
import { scenario } from "../support/project.ts";
import { inBrowser } from "./browser.ts";
import { campaign, context, crowd, HOSTILE_SHOWN, sweep } from "./reports.ts";

const shownIds = (page) => page.locator(".case .title b").allTextContents();
const background = (page) => page.evaluate("getComputedStyle(document.body).backgroundColor");

function inPage(name, report, body) {
  scenario(name, async (project) => {
    project.write({ "report.html": await render(report(), context) });
    await inBrowser(async (open) => await body(await open(project.path("report.html"))));
  }, ["chromium"]);
}

inPage("the page shows evidence as text, filters it, and has two themes", campaign, async (page) => {
  assert.equal(await page.textContent("h1"), "1 of 6 cases caught untrustworthy");
  assert.deepEqual(await shownIds(page), ["broken", "weak", "hostile", "unchanged", "late", "good"]);
  const [weak, hostile] = [1, 2].map((index) => page.locator(".case").nth(index));
  assert.equal(await hostile.locator(".reason").textContent(), HOSTILE_SHOWN);
  assert.deepEqual(await weak.locator(".number").allTextContents(), ["2", "3", ""]);
  assert.equal(await weak.locator(".added mark").textContent(), "<=");
  assert.equal(await hostile.locator(".removed code").textContent(), "--- old");
  assert.deepEqual((await hostile.locator(".items li").allTextContents()).slice(0, 3), [
    "test/a.test.js/refuses fails",
    `${HOSTILE_SHOWN} failed by an error\nTypeError: ${HOSTILE_SHOWN}`,
    "[-1, 0]",
  ]);
  await hostile.getByText("candidate test").click();
  assert.equal(await hostile.locator(".log pre").textContent(), `output of logs/hostile.log: ${HOSTILE_SHOWN}`);
  assert.equal(await page.textContent(".notices li"), HOSTILE_SHOWN);
  assert.equal(await page.locator("#x").count(), 0);

  await page.click("button.wrong-failure");
  await page.click("button.caught");
  assert.deepEqual(await shownIds(page), ["hostile", "unchanged", "good"]);
  await page.selectOption("#tag", "queue");
  assert.deepEqual(await shownIds(page), ["good"]);
  await page.selectOption("#tag", "");
  await page.fill("#search", "TYPEERROR");
  assert.deepEqual(await shownIds(page), ["hostile"]);

  const light = await background(page);
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(page), light);
  await page.click("#theme");
  assert.equal(await background(page), light);
});

inPage("a sweep's page shows its files, and its faults in the source", sweep, async (page) => {
  await page.click("#files-tab");
  assert.deepEqual(await page.locator("tbody td:not(.meter)").allTextContents(), ["50%", "2", "1", "1"]);
  await page.click("#source-tab");
  const viewer = page.locator("mutation-test-report-app");
  await viewer.getByRole("link", { name: "a.js", exact: true }).click();
  await viewer.getByText("</script><b id=x>").waitFor();
  await viewer.locator("svg.mutant-dot.Survived").click();
  await viewer.getByText("Why it is survived.").waitFor({ state: "attached" });
  await page.evaluate('location.hash = "test/a.test.js"');
  await viewer.getByText("::error::no").first().waitFor();
  assert.equal(await page.locator("#x").count(), 0);
});

inPage("10,000 cases are shown a page at a time, and each can be found", () => crowd(10_000), async (page) => {
  assert.equal(await page.locator(".case").count(), 200);
  await page.click("#more");
  assert.equal(await page.locator(".case").count(), 400);
  await page.fill("#search", "case-999");
  assert.equal(await page.textContent("#shown"), "11 of 10000");
  await page.evaluate('location.hash = "case=case-9999"');
  await page.getByText("1 of 10000", { exact: true }).waitFor();
  await page.getByText("candidate test").click();
  assert.equal(await page.getAttribute(".log a", "href"), "./logs/case-9999.log");
});
