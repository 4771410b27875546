/** The commands ask for input, and list what the server answers. */
import * as vscode from "vscode";
import { ExecuteCommandRequest, type Location } from "vscode-languageclient/node";

import type { Server } from "./server";

interface Row {
  status: keyof typeof ICONS;
  label: string;
  detail: string;
  location?: Location | null;
}

const ICONS = {
  allow: "pass",
  ask: "question",
  deny: "circle-slash",
  proved: "pass",
  refuted: "error",
  undecided: "question",
  note: "info",
  error: "error",
};

const KINDS = [
  { label: "Run a command", name: "shell", example: "git push --force" },
  { label: "Read a file", name: "read", example: ".env" },
  { label: "Write a file", name: "write", example: "src/main.py" },
  { label: "Fetch a page", name: "fetch", example: "https://example.com/" },
  { label: "Call an MCP tool", name: "mcp", example: "server/tool" },
  { label: "Call another tool", name: "tool", example: "WebSearch" },
];

export async function explain(server: Server): Promise<void> {
  const uri = currentPlace();
  const kind = await vscode.window.showQuickPick(KINDS, { title: "Explain an action" });
  if (kind === undefined) {
    return;
  }
  const value = await vscode.window.showInputBox({
    title: kind.label,
    placeHolder: kind.example,
    prompt: "Nothing is run.",
  });
  if (value?.trim()) {
    await list(server, "What each agent does", "policylint.explainAction", [uri, kind.name, value]);
  }
}

export async function prove(server: Server): Promise<void> {
  await list(server, "Invariants", "policylint.proveInvariants", [currentPlace()]);
}

/** Run by the quick fix, which names the finding. */
export async function ignore(server: Server, uri: string, fingerprint: string): Promise<void> {
  const reason = await vscode.window.showInputBox({
    title: "Why is this acceptable?",
    prompt: "The reason is kept in policylint.yaml.",
    validateInput: (text) => (text.trim() ? undefined : "An ignore needs a reason."),
  });
  if (reason !== undefined) {
    await list(server, "Not ignored", "policylint.ignoreFinding", [uri, fingerprint, reason]);
  }
}

/** The active file, or else the first folder. The server finds its project. */
function currentPlace(): string {
  const active = vscode.window.activeTextEditor?.document.uri;
  const place = active?.scheme === "file" ? active : vscode.workspace.workspaceFolders?.[0]?.uri;
  return place?.toString() ?? "";
}

async function list(server: Server, title: string, command: string, args: string[]): Promise<void> {
  const client = (await server.start()) ?? (await server.restart());
  if (client === undefined) {
    return;
  }
  const rows = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: "policylint" },
    () =>
      client.sendRequest(ExecuteCommandRequest.type, { command, arguments: args }) as Promise<
        Row[]
      >,
  );
  const items = rows.map(({ status, label, detail, location }) => ({
    label: `$(${ICONS[status]}) ${withoutIcons(label)}`,
    detail: withoutIcons(detail),
    location,
  }));
  const picked = items.length > 0 ? await vscode.window.showQuickPick(items, { title }) : undefined;
  if (picked?.location) {
    const { uri, range } = client.protocol2CodeConverter.asLocation(picked.location);
    await vscode.window.showTextDocument(uri, { selection: range });
  }
}

/** In a list, VS Code would take a shell's `$(name)` for an icon. */
function withoutIcons(text: string): string {
  return text.replace(/\$\([A-Za-z0-9-]+(?:~[A-Za-z]+)?\)/g, "\\$&");
}
