/** The entry point. The server starts when a policy file is first opened, or a command is run. */
import * as vscode from "vscode";

import { explain, ignore, prove } from "./commands";
import { holdsPolicy } from "./policy-files";
import { Server } from "./server";

let active: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const { commands, workspace } = vscode;
  const server = (active = new Server());

  function startFor(document: vscode.TextDocument): void {
    if (!server.wasStarted && holdsPolicy(document)) {
      void server.start();
    }
  }

  function update(): void {
    server.update();
  }

  context.subscriptions.push(
    workspace.onDidOpenTextDocument(startFor),
    workspace.onDidChangeTextDocument((event) => {
      startFor(event.document);
    }),
    workspace.onDidGrantWorkspaceTrust(update),
    workspace.onDidChangeWorkspaceFolders(update),
    workspace.onDidChangeConfiguration(update),
    commands.registerCommand("policylint.explain", () => explain(server)),
    commands.registerCommand("policylint.prove", () => prove(server)),
    commands.registerCommand("policylint.restart", async () => {
      await server.restart();
    }),
    commands.registerCommand("policylint.ignore", (uri: string, fingerprint: string) =>
      ignore(server, uri, fingerprint),
    ),
  );
  workspace.textDocuments.forEach(startFor);
}

export async function deactivate(): Promise<void> {
  await active?.stop();
}
