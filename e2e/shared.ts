import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { onTestFinished } from "vitest";
import type { Finding } from "../ui/src/bindings";
import type { Window } from "./window";

/** Opens a shared replay in the Chromium that Lurelab finds, and notes what else it asks for. */
export async function openShared(app: Window, file: string) {
  const [found] = await app.jsonLines<Finding>("doctor", "--json");
  const browser = await chromium.launch({ executablePath: found?.detail.split(" at ")[1] });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const address = pathToFileURL(file).href;
  const [requests, errors]: [string[], string[]] = [[], []];
  page.on("request", (request) => {
    const url = request.url();
    if (url !== address && !/^(blob|data):/.test(url)) requests.push(url);
  });
  page.on("pageerror", ({ message }) => errors.push(message));
  await page.goto(address);
  return { page, requests, errors };
}
