import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "npm:playwright-core@1.66.1";
import { PATH } from "../support/toolchains.ts";

/** Gives `body` a way to open files in Chromium. No page may log an error or ask for anything else. */
export async function inBrowser(body) {
  const executablePath = PATH.split(delimiter).map((directory) => join(directory, "chromium")).find(existsSync);
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
  const browser = await chromium.launch({ executablePath, args });
  const troubles = [];
  try {
    await body(async (path, options = {}) => {
      const page = await browser.newPage({ offline: true, viewport: { width: 1100, height: 800 }, ...options });
      const url = pathToFileURL(path).href;
      page.on("pageerror", (error) => troubles.push(error.message));
      page.on("console", (message) => message.type() === "error" && troubles.push(message.text()));
      page.on("request", (request) => request.url().startsWith(url) || troubles.push(request.url()));
      await page.goto(url);
      return page;
    });
  } finally {
    await browser.close();
  }
  assert.deepEqual(troubles, []);
}
