/** Starts and stops the one language client. */
import * as os from "node:os";
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

import { locate, type Located } from "./locate";
import { POLICY_FILES } from "./policy-files";

type Plan = Located & { args: string[] };

export class Server {
  private readonly log = vscode.window.createOutputChannel("policylint", { log: true });
  private client: Promise<LanguageClient | undefined> | undefined;
  private plan: Plan | undefined;

  get wasStarted(): boolean {
    return this.client !== undefined;
  }

  /** The running client. If there can be none, the user is told once, until the next restart. */
  start(): Promise<LanguageClient | undefined> {
    return this.client ?? this.restart();
  }

  restart(): Promise<LanguageClient | undefined> {
    const plan = (this.plan = currentPlan());
    return (this.client = this.stop().then(() => this.launch(plan)));
  }

  /** Restarts if trust, folders or settings now call for another command. */
  update(): void {
    if (this.wasStarted && !isDeepStrictEqual(this.plan, currentPlan())) {
      void this.restart();
    }
  }

  async stop(): Promise<void> {
    try {
      await (await this.client)?.dispose();
    } catch (error) {
      this.log.warn(`The server did not stop cleanly: ${String(error)}`);
    }
  }

  private async launch(plan: Plan): Promise<LanguageClient | undefined> {
    if ("problem" in plan) {
      void offerHelp(plan.problem);
      return undefined;
    }
    this.log.info(`Starting ${plan.command}`);
    const client = new LanguageClient(
      "policylint",
      // Not in the workspace: a version manager's shim would obey the files that it finds there.
      { command: plan.command, args: plan.args, options: { cwd: os.homedir() } },
      {
        documentSelector: POLICY_FILES,
        outputChannel: this.log,
        initializationOptions: { ignoreCommand: "policylint.ignore" },
      },
    );
    try {
      await client.start();
      return client;
    } catch {
      return undefined; // The client has shown and logged why.
    }
  }
}

function currentPlan(): Plan {
  const settings = vscode.workspace.getConfiguration("policylint");
  const located = locate({
    setting: settings.get("path", ""),
    folders: vscode.workspace.workspaceFolders?.map((folder) => folder.uri.fsPath) ?? [],
    trusted: vscode.workspace.isTrusted,
    home: os.homedir(),
    searchPath: process.env.PATH ?? "",
  });
  const args = settings.get<boolean>("userLayers", true) ? ["lsp"] : ["lsp", "--no-user"];
  return { ...located, args };
}

async function offerHelp(problem: string): Promise<void> {
  const choice = await vscode.window.showWarningMessage(problem, "Try Again", "Set Path");
  if (choice === "Try Again") {
    await vscode.commands.executeCommand("policylint.restart");
  } else if (choice === "Set Path") {
    await vscode.commands.executeCommand("workbench.action.openSettings", "policylint.path");
  }
}
