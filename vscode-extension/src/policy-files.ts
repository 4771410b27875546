/** Which documents are the server's business. */
import * as vscode from "vscode";

import globs from "./policy-globs.json";

export const POLICY_FILES = globs.map((pattern) => ({ scheme: "file", pattern }));

// Most files of these kinds hold no policy, and are no reason to start.
const SELDOM_POLICY = [
  {
    pattern: "**/{.vscode/settings.json,User/settings.json,Machine/settings.json,*.code-workspace}",
    sign: /approv|"chat\.permissions|(allow|deny)list|blockDetected/i,
  },
  { pattern: "**/*.md", sign: /^((dis)?allowed-tools|tools|permission):/m },
];

export function holdsPolicy(document: vscode.TextDocument): boolean {
  if (!vscode.languages.match(POLICY_FILES, document)) {
    return false;
  }
  const seldom = SELDOM_POLICY.find(({ pattern }) => vscode.languages.match({ pattern }, document));
  return seldom?.sign.test(document.getText()) ?? true;
}
