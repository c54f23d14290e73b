// Maps Django's admin, which it installs and serves, and runs the map's Playwright tests against it.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { binary, TARGET } from "../binary";

const MODULES = join(import.meta.dirname, "..", "..", "node_modules");
const PYTHON = join(TARGET, "tools", "django", "bin", "python");
const [USER, PASSWORD] = ["keeper", 'pa:ss "wörd"-77'];

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await promisify(server.close.bind(server))();
  return port;
}

test("the admin is mapped through its log-in, and the exported tests pass", async () => {
  const cwd = mkdtempSync(join(tmpdir(), "lurelab-django-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const env = {
    ...process.env,
    LURELAB_WORKSPACE: join(cwd, "workspace"),
    DJANGO_SUPERUSER_PASSWORD: PASSWORD,
    LOGIN_USER: USER,
    LOGIN_PASSWORD: PASSWORD,
    NODE_PATH: MODULES,
  };
  const run = async (program: string, ...words: string[]) =>
    (await promisify(execFile)(program, words, { cwd, env, maxBuffer: 2 ** 28 })).stdout;
  const lurelab = (...words: string[]) => run(binary("lurelab"), ...words);

  await run("python3", "-m", "venv", join(PYTHON, "..", ".."));
  await run(PYTHON, "-m", "pip", "install", "--quiet", "django~=5.2.0");
  await run(PYTHON, "-m", "django", "startproject", "demo", ".");
  await run(PYTHON, "manage.py", "migrate");
  await run(
    PYTHON,
    "manage.py",
    "createsuperuser",
    "--noinput",
    `--username=${USER}`,
    "--email=k@example.com",
  );
  const host = `127.0.0.1:${await freePort()}`;
  const server = spawn(PYTHON, ["manage.py", "runserver", host, "--noreload"], {
    cwd,
    stdio: "ignore",
  });
  onTestFinished(() => void server.kill());
  await expect.poll(() => fetch(`http://${host}/`).then((it) => it.ok, String)).toBe(true);

  const json = await lurelab(
    "explore",
    `${host}/admin/`,
    "-l",
    USER,
    "-o",
    "json",
    "--name",
    "admin",
  );
  const states = await lurelab("map", "show", "admin");
  console.log(states);
  for (const title of ["Log in - Please enter", "Add user - Please correct", "Change group"]) {
    expect(states).toContain(title);
  }
  expect(json).not.toContain("pa:ss");

  await lurelab("map", "tests", "admin", "-o", "admin.spec.ts");
  const browser = /"detail":"[^"]* at ([^"]+)"/.exec(await lurelab("doctor", "--json"))?.[1];
  const config = {
    workers: 1,
    timeout: 15_000,
    use: { launchOptions: { executablePath: browser } },
  };
  writeFileSync(join(cwd, "playwright.config.cjs"), `module.exports = ${JSON.stringify(config)}`);
  // Twice, since the tests add users and groups themselves.
  const runner = join(MODULES, "@playwright", "test", "cli.js");
  const report = await run("node", runner, "test", "--reporter=dot", "--repeat-each=2").catch(
    (error: unknown) => (error as { stdout: string }).stdout,
  );
  console.log(report);
  expect(report).toMatch(/\d\d passed/);
  expect(report).not.toMatch(/failed/);
});
