import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import axe from "axe-core";
import { Builder, By, Key, type WebDriver, type WebElement } from "selenium-webdriver";
import { expect, vi } from "vitest";
import { binary, TARGET } from "./binary";

const execute = promisify(execFile);
const eventually = <T>(attempt: () => Promise<T>) =>
  vi.waitFor(attempt, { timeout: 60_000, interval: 100 });

/** The real window, with a home folder and a workspace of its own. */
export class Window {
  private constructor(
    readonly driver: WebDriver,
    readonly home: string,
    private readonly server: ChildProcess,
  ) {}

  /** Given the home of a window that has closed, it opens as that one would next time. */
  static async open(home = mkdtempSync(join(tmpdir(), "lurelab-window-"))): Promise<Window> {
    const port = await freePort();
    // On Linux, tauri-driver only relays to this with that variable set, and takes minutes to build.
    const server = spawn("WebKitWebDriver", [`--port=${port}`, "--host=127.0.0.1"], {
      env: { ...environment(home), TAURI_WEBVIEW_AUTOMATION: "true" },
      stdio: ["ignore", "ignore", "inherit"],
      detached: true,
    });
    try {
      await once(server, "spawn");
      const address = `http://127.0.0.1:${port}`;
      await eventually(() => fetch(`${address}/status`));
      const options = {
        binary: binary("lurelab-app"),
        args: ["--workspace", workspaceIn(home)],
      };
      const driver = await new Builder()
        .usingServer(address)
        .withCapabilities({ browserName: "wry", "webkitgtk:browserOptions": options })
        .build();
      await driver.manage().setTimeouts({ script: 120_000 });
      await eventually(() => expectMenuBar(driver));
      return new Window(driver, home, server);
    } catch (error) {
      endGroup(server);
      throw error;
    }
  }

  /** Ends the window, if it has not ended itself, and leaves its home. */
  async quit(): Promise<void> {
    await this.driver.quit().catch(() => null);
    endGroup(this.server);
  }

  async close(): Promise<void> {
    await this.quit();
    // The web view's processes write their caches as they end.
    await eventually(() => rm(this.home, { recursive: true, force: true }));
  }

  /** Runs the command on the window's workspace. */
  lurelab(...words: string[]) {
    const all = ["--workspace", workspaceIn(this.home), ...words];
    return execute(binary("lurelab"), all, { env: environment(this.home) });
  }

  async jsonLines<T>(...words: string[]): Promise<T[]> {
    const lines = (await this.lurelab(...words)).stdout.split("\n").filter(Boolean);
    return lines.map((line) => JSON.parse(line) as T);
  }

  /** Runs a function in the page. It may use only its arguments. */
  inPage<A extends unknown[], T>(script: (...values: A) => T, ...values: A): Promise<Awaited<T>> {
    return this.driver.executeScript(script, ...values);
  }

  /** The visible text of each match. */
  texts(selector: string): Promise<string[]> {
    return this.inPage(
      (selector) =>
        [...document.querySelectorAll<HTMLElement>(selector)].map((element) =>
          (element.innerText ?? element.textContent).replace(/\s+/g, " ").trim(),
        ),
      selector,
    );
  }

  async text(selector: string): Promise<string> {
    return (await this.texts(selector)).join(" ");
  }

  /** Presses the button, tab or checkbox of this name. */
  press(name: string, within?: string): Promise<void> {
    return eventually(async () =>
      (await this.control("button, [role=menuitem]", name, within)).click(),
    );
  }

  click(selector: string): Promise<void> {
    return eventually(() => this.driver.findElement(By.css(selector)).click());
  }

  /** Clicks with the pointer, since WebKit's driver refuses to click a part of an SVG. */
  async clickShape(selector: string): Promise<void> {
    const centreOf = (selector: string) => {
      const shape = document.querySelector(selector);
      if (!shape) throw new Error(`nothing matches ${selector}`);
      shape.scrollIntoView({ block: "nearest" });
      const { x, y, width, height } = shape.getBoundingClientRect();
      return { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
    };
    const centre = await eventually(() => this.inPage(centreOf, selector));
    await this.driver
      .actions()
      .move({ ...centre, duration: 0 })
      .click()
      .perform();
  }

  /** Replaces the content of the field with this label. */
  async fill(label: string, text: string): Promise<void> {
    const field = await eventually(() => this.control("input, textarea", label));
    await field.sendKeys(Key.chord(Key.CONTROL, "a"));
    // A long text goes in at once, as if pasted, which takes a twentieth of the time.
    if (text.length > 60)
      await this.inPage((text) => document.execCommand("insertText", false, text), text);
    else await field.sendKeys(text.replaceAll("\n", Key.RETURN));
  }

  async keys(...keys: string[]): Promise<void> {
    await this.driver
      .actions()
      .sendKeys(...keys)
      .perform();
  }

  /** Presses a key with Control held. */
  async chord(key: string): Promise<void> {
    await this.driver.actions().keyDown(Key.CONTROL).sendKeys(key).keyUp(Key.CONTROL).perform();
  }

  /** Picks an option of the list with this label. */
  async choose(label: string, option: string): Promise<void> {
    const list = await eventually(() => this.control("select", label));
    await this.driver.executeScript(`arguments[0].scrollIntoView({ block: "nearest" })`, list);
    const find = () => list.findElement(By.xpath(`option[. = "${option}"]`));
    await (await eventually(find)).click();
  }

  /** Sends keys as the keyboard does, to the native window of this title. */
  async nativeKeys(title: string, ...keys: string[]): Promise<void> {
    const window = await eventually(() => nativeWindow(title));
    await execute("xdotool", ["windowfocus", "--sync", window, "key", "--delay", "300", ...keys]);
  }

  async fromPalette(words: string): Promise<void> {
    await this.chord("k");
    await expect.poll(() => this.texts(".palette")).toHaveLength(1);
    await this.keys(words, Key.ENTER);
    await expect.poll(() => this.texts(".palette")).toEqual([]);
  }

  /** Gives the window, its menu bar included, this size. */
  async resize(width: number, height: number): Promise<void> {
    const window = await eventually(() => nativeWindow("^Lurelab$"));
    // Should GTK miss a resize, the same size again would send it no event.
    await eventually(async () => {
      for (const size of [height + 1, height])
        await execute("xdotool", ["windowsize", window, `${width}`, `${size}`, "sleep", "0.2"]);
      expect(await this.inPage(() => innerHeight)).toBeLessThan(height);
    });
  }

  /** axe-core's serious and critical findings on the screen, in the light and the dark theme. */
  async accessibilityFaults(): Promise<string[]> {
    if (!(await this.inPage(() => "axe" in window))) await this.driver.executeScript(axe.source);
    return this.inPage(async () => {
      const { dataset } = document.documentElement;
      const [theme, faults] = [dataset.theme, [] as string[]];
      // What is fading in has no contrast yet.
      const still = new CSSStyleSheet();
      still.replaceSync("* { animation: none !important }");
      document.adoptedStyleSheets.push(still);
      for (dataset.theme of ["light", "dark"]) {
        // A recorded page is its site's own.
        const { violations } = await (window as unknown as { axe: typeof axe }).axe.run(
          { exclude: [".recorded-page"] },
          { iframes: false, resultTypes: ["violations"] },
        );
        for (const { id, impact, nodes } of violations) {
          if (impact !== "serious" && impact !== "critical") continue;
          faults.push(
            ...nodes.map((it) => `${dataset.theme} ${id}: ${it.html} ${it.failureSummary}`),
          );
        }
      }
      dataset.theme = theme;
      document.adoptedStyleSheets.pop();
      return faults;
    });
  }

  /** Types a path into the system's file dialog, which WebDriver cannot see. */
  async answerFileDialog(title: string, path: string): Promise<void> {
    const find = () => nativeWindow(title);
    const dialog = await eventually(find);
    // Under the pointer, GTK's list of completions would choose an entry of its own.
    await execute("xdotool", ["mousemove", "0", "0", "windowfocus", "--sync", dialog]);
    await execute("xdotool", ["key", "ctrl+l"]);
    // GTK drops keys while it reads a folder, and ignores Enter until it has looked the path up.
    await eventually(async () => {
      if (!(await find().catch(() => ""))) return;
      await execute("xdotool", ["key", "ctrl+a", "type", "--delay", "50", path]);
      await execute("xdotool", ["sleep", "1", "key", "Return"]);
      await vi.waitFor(() => expect(find()).rejects.toThrow(), { timeout: 10_000, interval: 200 });
    });
  }

  /** Keeps a picture in `target/window`, to look at after the test. */
  async picture(name: string): Promise<void> {
    const folder = join(TARGET, "window");
    mkdirSync(folder, { recursive: true });
    const file = join(folder, `${name.replace(/\W+/g, "-")}.png`);
    // The screen is a frame or two behind the page.
    await this.driver.sleep(100);
    writeFileSync(file, await this.driver.takeScreenshot(), "base64");
  }

  /** The enabled control that a person would know by this name, in the dialog if one is open. */
  private async control(kinds: string, name: string, within = "body"): Promise<WebElement> {
    const found = await this.inPage(
      (kinds, name, within) => {
        const scope =
          document.querySelector("[role=dialog], [role=menu]") ?? document.querySelector(within);
        return [...(scope?.querySelectorAll<HTMLElement>(kinds) ?? [])].find((control) => {
          const label = control.matches("button, [role=menuitem]")
            ? control
            : control.closest("label");
          // A tab's count is no part of its name.
          const own = control.role === "tab" ? control.firstChild?.textContent : null;
          const known = own ?? control.ariaLabel ?? label?.innerText.trim().split("\n")[0];
          const isNamed = known === name || known?.startsWith(`${name}: `);
          return (
            isNamed &&
            !control.matches(":disabled, [aria-disabled=true]") &&
            !control.closest("[inert]")
          );
        });
      },
      kinds,
      name,
      within,
    );
    if (!found) throw new Error(`no control named "${name}" in: ${await this.text("body")}`);
    return found as unknown as WebElement;
  }
}

export const workspaceIn = (home: string) => join(home, "workspace");

/** With the window that it started, which may outlive its session and confuse the next test. */
function endGroup({ pid }: ChildProcess): void {
  try {
    if (pid !== undefined) process.kill(-pid, "SIGKILL");
  } catch {
    // They have all ended.
  }
}

/** The topmost of that title. */
export async function nativeWindow(title: string): Promise<string> {
  const { stdout } = await execute("xdotool", ["search", "--onlyvisible", "--name", title]);
  return stdout.trim().split("\n").at(-1) ?? "";
}

/** It comes after the page, and moves whatever is at the window's lower edge. */
async function expectMenuBar(driver: WebDriver): Promise<void> {
  const { stdout } = await execute("xdotool", [
    "getwindowgeometry",
    await nativeWindow("^Lurelab$"),
  ]);
  const height = Number(/Geometry: \d+x(\d+)/.exec(stdout)?.[1]);
  const bar = height - (await driver.executeScript<number>("return innerHeight"));
  expect(bar).toBeGreaterThan(0);
  expect(bar).toBeLessThan(100);
}

function environment(home: string): NodeJS.ProcessEnv {
  return {
    ...process.env,
    HOME: home,
    // Nothing listens there unless a test does, so no notification reaches a real desktop.
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(home, "bus")}`,
    GSETTINGS_BACKEND: "memory",
    LURELAB_KEYRING: "off",
    LURELAB_LOGINS: join(home, "logins"),
    XDG_CONFIG_HOME: join(home, "config"),
    XDG_DATA_HOME: join(home, "data"),
    XDG_CACHE_HOME: join(home, "cache"),
    PATH: [join(home, "bin"), process.env.PATH].join(delimiter),
  };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
