// VS Code in a browser: code-server with the packaged extension, driven through Chromium.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import * as readline from "node:readline";
import { type Browser, type Locator, type Page, chromium } from "playwright-core";

export const KOINE = path.resolve(process.env.KOINE ?? "../../target/debug/koine");

const SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "files.autoSave": "off",
  "security.workspace.trust.enabled": false,
  "telemetry.telemetryLevel": "off",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

function writeSettings(folder: string, settings: object): void {
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path.join(folder, "settings.json"), JSON.stringify(settings));
}

function onPath(name: string): string {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const found = folders.map((folder) => path.join(folder, name)).find(fs.existsSync);
  if (!found) {
    throw new Error(`${name} is not on PATH: see scripts/test-vscode.sh`);
  }
  return found;
}

async function addressOf(server: ChildProcess): Promise<string> {
  for await (const line of readline.createInterface(server.stdout!)) {
    const address = /listening on (http:\S+)/.exec(line);
    if (address) {
      server.stdout!.resume();
      return address[1];
    }
  }
  throw new Error("code-server has stopped");
}

export class Editor {
  private readonly root = fs.mkdtempSync(path.join(os.tmpdir(), "koine-"));
  readonly folder = path.join(this.root, "project");
  private server?: ChildProcess;
  private browser?: Browser;
  page!: Page;

  constructor() {
    fs.mkdirSync(this.folder);
  }

  async start(): Promise<void> {
    const data = path.join(this.root, "data");
    writeSettings(path.join(data, "User"), SETTINGS);
    writeSettings(path.join(data, "Machine"), { "koine.path": KOINE });
    const own = ["--user-data-dir", data, "--extensions-dir", path.join(data, "extensions"), "--config", path.join(data, "config")];
    const program = onPath("code-server");
    const env = { ...process.env, EXTENSIONS_GALLERY: "{}", XDG_DATA_HOME: data };
    execFileSync(program, [...own, "--install-extension", path.resolve("koine.vsix")], { env });
    const serving = ["--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check"];
    this.server = spawn(program, [...own, ...serving], { env, detached: true, stdio: ["ignore", "pipe", "inherit"] });
    const address = await addressOf(this.server);

    this.browser = await chromium.launch({ executablePath: onPath("chromium") });
    this.page = await this.browser.newPage({ viewport: { width: 1100, height: 520 } });
    this.page.setDefaultTimeout(90_000);
    await this.page.goto(`${address}?folder=${encodeURIComponent(this.folder)}`);
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    if (this.server?.pid) {
      process.kill(-this.server.pid, "SIGKILL");
    }
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }

  write(name: string, contents: string): void {
    fs.writeFileSync(path.join(this.folder, name), contents);
  }

  read(name: string): Buffer {
    return fs.readFileSync(path.join(this.folder, name));
  }

  koine(words: string[], input = ""): string {
    return execFileSync(KOINE, words, { cwd: this.folder, input, encoding: "utf8" });
  }

  /** Opens a file from the explorer, and waits until it shows `text`. */
  async open(name: string, text: string): Promise<void> {
    await this.inExplorer(name).dblclick();
    await this.line(text).click();
  }

  inExplorer(name: string): Locator {
    return this.page.locator(".explorer-folders-view").getByText(name, { exact: true });
  }

  /** The first visible line that has `text`. */
  line(text: string): Locator {
    return this.page.locator(".editor-instance .view-line", { hasText: text }).first();
  }

  word(line: string, word: string): Locator {
    return this.line(line).getByText(word, { exact: true }).first();
  }

  /** Types over the first `old` in the open file. */
  async replace(old: string, text: string): Promise<void> {
    await this.page.keyboard.press("Control+Home");
    await this.page.keyboard.press("Control+f");
    await this.page.getByRole("textbox", { name: "Find", exact: true }).fill(old);
    await this.page.locator(".currentFindMatch").waitFor();
    await this.page.keyboard.press("Escape");
    await this.page.keyboard.insertText(text);
  }

  async save(): Promise<void> {
    const unsaved = this.page.locator(".tab.active.dirty");
    await unsaved.waitFor();
    await this.page.keyboard.press("Control+s");
    await unsaved.waitFor({ state: "detached" });
  }
}
