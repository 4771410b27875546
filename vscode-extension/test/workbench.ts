/** A real editor: code-server on loopback with the `.vsix` installed, seen through Chromium. */
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { createInterface } from "node:readline";
import { type Browser, chromium, type Locator, type Page } from "playwright-core";

const PATIENCE_MS = 120_000;
const SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.fontSize": 14,
  "editor.hover.above": false,
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "extensions.autoCheckUpdates": false,
  "files.autoSave": "off",
  "json.schemaDownload.enable": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

/** The program that an environment variable names, or else the one on PATH. */
export function program(variable: string, name: string): string {
  const onPath = (process.env.PATH ?? "").split(path.delimiter).map((dir) => path.join(dir, name));
  const found = process.env[variable] ?? onPath.find((file) => fs.existsSync(file));
  if (found === undefined) {
    throw new Error(`${name} is not on PATH, and ${variable} is not set`);
  }
  return path.resolve(found);
}

export function write(file: string, text: string, mode = 0o644): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text, { mode });
}

export class Workbench {
  readonly home = fs.mkdtempSync(path.join(os.tmpdir(), "policylint-editor-"));
  private server: ChildProcess | undefined;
  private browser: Browser | undefined;
  private address = "";

  /** The editor's PATH has no policylint, and its home is empty. */
  async start(): Promise<void> {
    const codeServer = program("CODE_SERVER", "code-server");
    const searchPath = [path.dirname(codeServer), "/usr/bin", "/bin"].join(path.delimiter);
    const env = { HOME: this.home, PATH: searchPath, EXTENSIONS_GALLERY: "{}" };
    const settings = path.join(this.home, ".local/share/code-server/User/settings.json");
    write(settings, JSON.stringify(SETTINGS));
    execFileSync(codeServer, ["--install-extension", path.resolve("policylint.vsix")], { env });
    const flags = ["--auth=none", "--bind-addr=127.0.0.1:0", "--disable-proxy"];
    flags.push("--disable-telemetry", "--disable-update-check");
    const server = spawn(codeServer, flags, {
      env,
      detached: true,
      stdio: ["ignore", "pipe", "inherit"],
    });
    this.server = server;
    for await (const line of createInterface(server.stdout)) {
      this.address = /http:\/\/127\.0\.0\.1:\d+/.exec(line)?.[0] ?? "";
      if (this.address) {
        break;
      }
    }
    server.stdout.resume();
    this.browser = await chromium.launch({
      executablePath: program("CHROMIUM", "chromium"),
      args: ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
  }

  /** A window on a new folder with these files, in place of the last one. */
  async open(name: string, files: Record<string, string>): Promise<Window> {
    const folder = path.join(this.home, name);
    for (const [file, text] of Object.entries(files)) {
      write(path.join(folder, file), text, text.startsWith("#!") ? 0o755 : 0o644);
    }
    if (this.browser === undefined) {
      throw new Error("the workbench is not started");
    }
    await Promise.all(this.browser.contexts().map((context) => context.close()));
    const page = await this.browser.newPage({ viewport: { width: 1180, height: 600 } });
    page.setDefaultTimeout(PATIENCE_MS);
    await page.goto(`${this.address}/?folder=${encodeURIComponent(folder)}`);
    await page.locator(".explorer-folders-view .monaco-list-row").first().waitFor();
    return new Window(page, folder);
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    if (this.server?.pid !== undefined && this.server.exitCode === null) {
      process.kill(-this.server.pid, "SIGKILL");
      await once(this.server, "exit");
    }
    fs.rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }
}

export class Window {
  constructor(
    readonly page: Page,
    readonly folder: string,
  ) {}

  async run(command: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.input().fill(`>${command}`);
    await this.row(command).click();
  }

  async show(file: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.input().fill(path.join(this.folder, file));
    await this.row(path.basename(file)).click();
    await this.page.locator(`.monaco-editor[data-uri$="${file}"]`).waitFor();
  }

  async answer(question: string, text: string): Promise<void> {
    await this.page.locator(".quick-input-title", { hasText: question }).waitFor();
    await this.input().fill(text);
    await this.page.keyboard.press("Enter");
  }

  /** Moves the pointer onto a text in the editor until a hover that holds `expected` shows. */
  async hover(text: string, expected: string): Promise<Locator> {
    await this.page.mouse.move(0, 0);
    await this.code(text).hover();
    const hover = this.page.locator(".monaco-hover:visible", { hasText: expected });
    await hover.waitFor();
    return hover;
  }

  async quickFix(text: string, title: string): Promise<void> {
    await this.code(text).click();
    const action = this.page.locator(".action-widget .monaco-list-row", { hasText: title });
    const givenUp = this.page.locator(".monaco-editor-overlaymessage");
    // The editor drops its request whenever diagnostics arrive, as they do after a save.
    for (let tries = 0; tries < 5 && !(await action.isVisible()); tries++) {
      await this.page.keyboard.press("Escape");
      await givenUp.waitFor({ state: "detached" });
      await this.page.keyboard.press("Control+.");
      await action.or(givenUp).first().waitFor();
    }
    // The menu ignores the pointer until it has moved.
    await action.hover({ force: true });
    await action.click();
  }

  code(text: string): Locator {
    return this.page.locator(".view-lines").getByText(text).first();
  }

  row(text: string): Locator {
    return this.page.locator(".quick-input-list .monaco-list-row", { hasText: text }).first();
  }

  notification(text: string): Locator {
    return this.page.locator(".notification-list-item-message", { hasText: text });
  }

  squiggles(severity: "warning" | "error"): Locator {
    return this.page.locator(`.squiggly-${severity}`);
  }

  /** Saves the active file, and gives what is on disk once it holds `expected`. */
  async saved(file: string, expected: RegExp): Promise<string> {
    const deadline = Date.now() + PATIENCE_MS;
    for (;;) {
      await this.page.keyboard.press("Control+s");
      await this.page.waitForTimeout(200);
      const text = fs.readFileSync(path.join(this.folder, file), "utf8");
      if (expected.test(text)) {
        return text;
      }
      if (Date.now() > deadline) {
        throw new Error(`${file} does not match ${String(expected)}:\n${text}`);
      }
    }
  }

  private input(): Locator {
    return this.page.locator(".quick-input-box input");
  }
}
