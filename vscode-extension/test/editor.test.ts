/** The packaged extension in a real editor. The steps of a suite build on each other. */
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, before, describe, it } from "node:test";

import { program, type Window, Workbench } from "./workbench";

const SETTINGS = ".claude/settings.json";
const POLICY = `{
  "permissions": {
    "allow": [
      "Bash(git status)",
      "Bash(git push *)",
      "Edit(/src/**)"
    ],
    "deny": [
      "Write(/src/generated/**)",
      "Bash(git push --force *)"
    ]
  }
}
`;
const CONFIG = `version: 1
invariants:
  - assert: always shell "git status"
  - assert: never effect publish-package
    routes: direct
  - assert: never write "src/**"
`;

const workbench = new Workbench();
let window: Window;

before(() => workbench.start());
after(() => workbench.stop());

let hasFailed = false;

/** Each step leaves a picture in `out/`. After a failure, the others would only time out. */
function step(name: string, run: () => Promise<void>): void {
  void it(name, async (context) => {
    if (hasFailed) {
      context.skip("an earlier step failed");
      return;
    }
    hasFailed = true;
    try {
      await run();
      hasFailed = false;
    } finally {
      await window.page.screenshot({ path: `out/${name.replace(/\W+/g, "-")}.png` });
    }
  });
}

void describe("with no server installed", () => {
  step("does not look for it until a policy is opened", async () => {
    const settings = ".vscode/settings.json";
    window = await workbench.open("bare", { [SETTINGS]: POLICY, [settings]: "{}" });
    await window.show(settings);
    await window.run("Developer: Show Running Extensions");
    await window.page.locator(".runtime-extensions-editor").getByText("policylint").waitFor();
    assert.equal(await window.notification("policylint").count(), 0);
  });

  step("says how to install it", async () => {
    await window.run("View: Close All Editors");
    await window.show(SETTINGS);
    await window.notification("uv tool install").waitFor();
  });
});

void describe("with the server in the workspace's environment", () => {
  const log = path.join(workbench.home, "starts.log");
  const starts = () => (fs.existsSync(log) ? fs.readFileSync(log, "utf8").length : 0);

  step("does not run it in an untrusted workspace", async () => {
    const real = program("POLICYLINT", "policylint");
    window = await workbench.open("shop", {
      [SETTINGS]: POLICY,
      "policylint.yaml": CONFIG,
      ".venv/bin/policylint": `#!/bin/sh\necho >> '${log}'\nexec '${real}' "$@"\n`,
      ".vscode/settings.json": '{"policylint.path": ".venv/bin/policylint"}',
    });
    await window.show(SETTINGS);
    await window.notification("not trusted").waitFor();
    assert.equal(starts(), 0);
  });

  step("shows the squiggles once the workspace is trusted", async () => {
    await window.run("Notifications: Clear All Notifications");
    await window.page.locator(".part.banner").getByText("Manage").click();
    await window.page
      .getByRole("button", { name: /^Trust\b/ })
      .first()
      .click();
    await window.page.getByText("You trust this folder").waitFor();
    await window.page.keyboard.press("Escape");
    await window.run("View: Close All Editors");
    await window.show(SETTINGS);
    await window.squiggles("warning").first().waitFor();
    assert.equal(starts(), 1);
  });

  step("explains the finding and the rule on hover", async () => {
    await window.run("View: Toggle Primary Side Bar Visibility");
    const hover = await window.hover("git push --force", "Does not match");
    await hover.getByText("Quick Fix...").waitFor();
    const text = await hover.innerText();
    assert.match(text, /this deny misses other ways to force-push/);
    assert.match(text, /runs with no prompt: git push/);
    assert.match(text, /Claude Code denies git push --force, with any arguments or none/);
  });

  step("opens the page of the check", async () => {
    await window.page.locator(".monaco-hover:visible").getByText("guard-gap").click();
    await window.page.locator('.monaco-editor[data-uri$="guard-gap.md"]').waitFor();
    await window.show(SETTINGS);
  });

  step("applies the quick fix", async () => {
    await window.squiggles("error").first().waitFor();
    await window.quickFix("/src/generated/", "Edit(/src/generated/**)");
    await window.squiggles("error").first().waitFor({ state: "detached" });
    assert.equal(await window.saved(SETTINGS, /Edit.*generated/), POLICY.replace("Write", "Edit"));
  });

  step("ignores a finding with the reason given", async () => {
    await window.quickFix("git push --force", "Ignore guard-gap");
    await window.answer("Why is this acceptable?", "main is protected");
    await window.page.locator(".tab.dirty", { hasText: "policylint.yaml" }).waitFor();
    await window.show("policylint.yaml");
    await window.saved("policylint.yaml", /reason: "main is protected"/);
    await window.show(SETTINGS);
    await window.page.getByRole("button", { name: /^Errors: 1$/ }).waitFor(); // no warning is left
  });

  step("shows the verdicts at the invariants", async () => {
    await window.show("policylint.yaml");
    await window.code("✓ proved").waitFor();
    await window.code("✗ refuted").waitFor();
  });

  step("proves, and leads to the rule that breaks an invariant", async () => {
    await window.run("policylint: Prove Invariants");
    await window.row("refuted for Claude Code").click();
    await window.code("Edit(/src/**)").waitFor();
  });

  step("explains an action", async () => {
    await window.run("policylint: Explain an Action");
    await window.row("Run a command").click();
    await window.answer("Run a command", "git push --force $(whoami)");
    await window.row("Claude Code: git push --force $(whoami) is denied").waitFor();
  });

  step("restarts the server", async () => {
    await window.page.keyboard.press("Escape");
    await window.run("policylint: Restart Server");
    await window.run("policylint: Prove Invariants");
    await window.row("refuted for Claude Code").waitFor();
    assert.equal(starts(), 2);
  });
});
