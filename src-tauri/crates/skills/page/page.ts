// The `page` that a skill is given.
/* eslint-disable @typescript-eslint/require-await -- Async as in Playwright, though the host blocks. */

import { fits, given, Locator, TIMEOUT_MS, type Waiting, type Words } from "./locator";
import { act, look, sleep, until } from "./tree";

const whole = () => new Locator("page", (scope) => [scope]);

function hasAddress(wanted: Words): boolean {
  if (typeof wanted !== "string") return fits(look().url, wanted);
  return wanted.split("*").every((part) => look().url.includes(part));
}

export const page = Object.freeze({
  getByRole: (...given: Parameters<Locator["getByRole"]>) => whole().getByRole(...given),
  getByText: (...given: Parameters<Locator["getByText"]>) => whole().getByText(...given),
  getByLabel: (...given: Parameters<Locator["getByLabel"]>) => whole().getByLabel(...given),
  getByPlaceholder: (...given: Parameters<Locator["getByLabel"]>) => whole().getByLabel(...given),

  url: () => look().url,
  title: async () => look().title,
  ariaSnapshot: async () => look().text,
  dialog: async () => look().dialog,

  goto: async (url: unknown) => act({ name: "goto", url: given(url, "goto") }),
  goBack: async () => act({ name: "back" }),
  switchToTab: async (index: number) => act({ name: "tab", index }),
  scroll: async (direction: string) => act({ name: "scroll", direction }),
  acceptDialog: async (text?: string) => act({ name: "dialog", accept: true, text }),
  dismissDialog: async () => act({ name: "dialog", accept: false }),
  keyboard: { press: async (key: unknown) => act({ name: "press", key: given(key, "press") }) },

  waitForTimeout: async (ms: number) => sleep(ms),
  /** The driver has already waited after each action. */
  waitForLoadState: async () => {},
  async waitForURL(wanted: Words, { timeout = TIMEOUT_MS }: Waiting = {}) {
    if (!until(timeout, () => hasAddress(wanted) || undefined)) {
      throw new Error(`the address is ${look().url}, and not ${String(wanted)}`);
    }
  },
});
