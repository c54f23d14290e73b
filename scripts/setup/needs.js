// What Lurelab needs from the system: how to tell that it is there, and which packages bring it.

import { hasBrowser } from "./browser.js";

/** @import { Machine } from "./machine.js" */
/** @import { Command } from "./process.js" */

/** @typedef {"apt-get" | "dnf" | "pacman" | "zypper"} LinuxManager */

/**
 * @typedef {object} Need
 * @property {string} name
 * @property {(machine: Machine) => boolean} isMet
 * @property {Record<LinuxManager, string[]>} packages
 * @property {Command} [macos]
 * @property {Command} [windows]
 */

/**
 * @param {string} id
 * @param {string[]} options
 * @returns {Command}
 */
function winget(id, ...options) {
  const agreements = ["--accept-source-agreements", "--accept-package-agreements"];
  return ["winget", "install", "--exact", "--id", id, ...agreements, ...options];
}

/** @param {string[]} names */
function everywhere(...names) {
  return { "apt-get": names, dnf: names, pacman: names, zypper: names };
}

/** @type {Need} */
export const compiler = {
  name: "a C compiler and linker",
  isMet(machine) {
    // Without the Xcode tools, macOS still has a `cc` that only offers to install them.
    if (machine.platform === "darwin") return machine.output(["xcode-select", "-p"]) !== null;
    if (machine.platform !== "win32") return machine.has("cc");
    const vswhere = `${machine.env["ProgramFiles(x86)"]}\\Microsoft Visual Studio\\Installer\\vswhere.exe`;
    const tools = `Microsoft.VisualStudio.Component.VC.Tools.${machine.arch === "arm64" ? "ARM64" : "x86.x64"}`;
    const query = ["-products", "*", "-requires", tools, "-property", "installationPath"];
    return Boolean(machine.output([vswhere, ...query])?.trim());
  },
  packages: { ...everywhere("gcc"), "apt-get": ["build-essential"] },
  macos: ["xcode-select", "--install"],
  windows: winget(
    "Microsoft.VisualStudio.2022.BuildTools",
    "--override",
    "--wait --passive --add Microsoft.VisualStudio.Workload.VCTools --includeRecommended",
  ),
};

const WEBVIEW2_KEYS = ["HKLM\\SOFTWARE\\WOW6432Node", "HKLM\\SOFTWARE", "HKCU\\SOFTWARE"].map(
  (hive) => `${hive}\\Microsoft\\EdgeUpdate\\Clients\\{F3017226-FE2A-4295-8BDF-00C3A9A7E4C5}`,
);
const WEBKIT_LIBRARIES = ["webkit2gtk-4.1", "dbus-1"];
const WEBKIT_RPMS = ["pkgconf-pkg-config", ...WEBKIT_LIBRARIES.map((name) => `pkgconfig(${name})`)];

/** @type {Need} */
export const webview = {
  name: "the window's web view (WebKitGTK 4.1, or WebView2 on Windows)",
  isMet({ platform, output }) {
    if (platform === "darwin") return true;
    if (platform !== "win32")
      return output(["pkg-config", "--exists", ...WEBKIT_LIBRARIES]) !== null;
    // Removing WebView2 can leave its key behind, with version 0.0.0.0.
    return WEBVIEW2_KEYS.some((key) =>
      /REG_SZ\s+[1-9]/.test(output(["reg", "query", key, "/v", "pv"]) ?? ""),
    );
  },
  packages: {
    "apt-get": ["pkg-config", "libwebkit2gtk-4.1-dev", "libdbus-1-dev"],
    dnf: WEBKIT_RPMS,
    pacman: ["pkgconf", "webkit2gtk-4.1", "dbus"],
    zypper: WEBKIT_RPMS,
  },
  windows: winget("Microsoft.EdgeWebView2Runtime"),
};

/** @type {Need} */
export const browser = {
  name: "a browser for the agents (Chromium, Chrome or Edge)",
  isMet: hasBrowser,
  packages: everywhere("chromium"),
  macos: ["brew", "install", "--cask", "google-chrome"],
  windows: winget("Google.Chrome"),
};

/** @type {Need} */
export const fonts = {
  name: "fonts for pages (Liberation)",
  isMet: ({ platform, output }) =>
    platform !== "linux" ||
    /Liberation Sans|Arimo|Arial/.test(output(["fc-list", ":", "family"]) ?? ""),
  packages: {
    "apt-get": ["fontconfig", "fonts-liberation"],
    dnf: ["fontconfig", "liberation-sans-fonts", "liberation-serif-fonts", "liberation-mono-fonts"],
    pacman: ["fontconfig", "ttf-liberation"],
    zypper: ["fontconfig", "liberation-fonts"],
  },
};

/** @type {Need} */
export const ffmpeg = {
  name: "ffmpeg, for videos",
  isMet: ({ has }) => has("ffmpeg") && has("ffprobe"),
  packages: everywhere("ffmpeg"),
  macos: ["brew", "install", "ffmpeg"],
  windows: winget("Gyan.FFmpeg"),
};

/** @type {Need} */
export const sandbox = {
  name: "bubblewrap, for the code that agents write",
  isMet: ({ platform, has }) => platform !== "linux" || has("bwrap"),
  packages: everywhere("bubblewrap"),
};

/** @type {Need} */
export const graphviz = {
  name: "Graphviz, to draw the maps' dot output",
  isMet: ({ has }) => has("dot"),
  packages: everywhere("graphviz"),
  macos: ["brew", "install", "graphviz"],
  windows: winget("Graphviz.Graphviz"),
};

/** @type {Need} */
export const sessionBus = {
  name: "D-Bus, to hear notifications",
  isMet: ({ has }) => has("dbus-daemon") && has("dbus-monitor"),
  packages: { ...everywhere("dbus"), dnf: ["dbus-daemon", "dbus-tools"], zypper: ["dbus-1"] },
};

/** @type {Need} */
export const virtualDisplay = {
  name: "a virtual display (Xvfb and xdotool)",
  isMet: ({ has }) => ["xvfb-run", "xauth", "xdotool"].every(has),
  packages: {
    "apt-get": ["xvfb", "xauth", "xdotool"],
    dnf: ["xorg-x11-server-Xvfb", "xorg-x11-xauth", "xdotool"],
    pacman: ["xorg-server-xvfb", "xorg-xauth", "xdotool"],
    zypper: ["xvfb-run", "xauth", "xdotool"],
  },
};

/** @type {Need} */
export const webDriver = {
  name: "WebKitWebDriver",
  isMet: ({ has }) => has("WebKitWebDriver"),
  packages: {
    ...everywhere("/usr/bin/WebKitWebDriver"),
    "apt-get": ["webkit2gtk-driver"],
    pacman: ["webkitgtk-6.0"],
  },
};

/**
 * A Python that is new enough and can make virtual environments.
 * @param {Machine} machine
 */
export function findPython(machine) {
  const probe = "import sys, venv, ensurepip; sys.exit(sys.version_info < (3, 10))";
  return ["python3", "python", "py"].find((name) => machine.output([name, "-c", probe]) !== null);
}

/** @type {Need} */
export const python = {
  name: "Python 3.10 or newer, with venv",
  isMet: (machine) => findPython(machine) !== undefined,
  packages: {
    ...everywhere("python3"),
    "apt-get": ["python3", "python3-venv"],
    pacman: ["python"],
  },
  macos: ["brew", "install", "python"],
  windows: winget("Python.Python.3.12"),
};

/** @type {Need} */
export const debianTools = {
  name: "dpkg-shlibdeps, to find what a package depends on",
  isMet: ({ platform, has }) => platform !== "linux" || has("dpkg-shlibdeps"),
  packages: { ...everywhere("dpkg"), "apt-get": ["dpkg-dev"], dnf: ["dpkg-dev"] },
};
