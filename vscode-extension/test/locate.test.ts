import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { after, test } from "node:test";

import { locate, type Surroundings } from "../src/locate";

const top = fs.mkdtempSync(path.join(os.tmpdir(), "policylint-locate-"));
after(() => {
  fs.rmSync(top, { recursive: true });
});

function executable(name: string): string {
  const file = path.join(top, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, "", { mode: 0o755 });
  return file;
}

const inWorkspace = executable("project/.venv/bin/policylint");
const onPath = executable("project-tools/policylint");
const inHome = executable("home/tools/policylint");

function found(changes: Partial<Surroundings>): string {
  const located = locate({
    setting: "",
    folders: [path.join(top, "project")],
    trusted: true,
    home: path.join(top, "home"),
    searchPath: path.dirname(onPath),
    ...changes,
  });
  return "command" in located ? located.command : located.problem;
}

void test("the setting comes first, then the workspace's environment, then PATH", () => {
  assert.equal(found({ setting: inHome }), inHome);
  assert.equal(found({}), inWorkspace);
  assert.equal(found({ folders: [] }), onPath);
});

void test("the setting may be a name, or start at the home or the workspace", () => {
  assert.equal(found({ setting: "policylint" }), onPath);
  assert.equal(found({ setting: "~/tools/policylint" }), inHome);
  assert.equal(found({ setting: "${workspaceFolder}/.venv/bin/policylint" }), inWorkspace);
});

void test("a wrong setting is reported, not passed over", () => {
  assert.match(found({ setting: path.join(top, "missing") }), /policylint\.path/);
  assert.match(found({ setting: top }), /policylint\.path/);
});

void test("a missing server comes with the way to install it", () => {
  assert.match(found({ folders: [], searchPath: "" }), /uv tool install/);
});

void test("a relative entry of PATH is not searched", () => {
  const searchPath = path.relative(process.cwd(), path.dirname(onPath));
  assert.match(found({ folders: [], searchPath }), /not found/);
});

void test("an untrusted workspace gets the server from outside it", () => {
  assert.equal(found({ trusted: false }), onPath);
});

void test("no route leads to an untrusted workspace's own executable", () => {
  const link = path.join(top, "link");
  fs.symlinkSync(path.dirname(inWorkspace), link);
  for (const route of [
    { searchPath: path.dirname(inWorkspace) },
    { searchPath: link },
    { setting: inWorkspace },
    { setting: ".venv/bin/policylint" },
    { setting: path.join(link, "policylint") },
  ]) {
    assert.match(found({ trusted: false, ...route }), /not trusted/);
  }
});
