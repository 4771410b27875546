/** Finds the `policylint` executable. It imports nothing of VS Code, so it is tested alone. */
import * as fs from "node:fs";
import * as path from "node:path";

export interface Surroundings {
  setting: string;
  folders: readonly string[];
  trusted: boolean;
  home: string;
  searchPath: string;
}

export type Located = { command: string } | { problem: string };

const WINDOWS = process.platform === "win32";
const INSTALL =
  "To install it, run `uv tool install .` or `pipx install .` in a clone of policylint.";

/** The setting, else a workspace's environment, else PATH. */
export function locate(around: Surroundings): Located {
  const found = candidates(around).filter(isExecutable);
  const command = found.find((file) => around.trusted || !isInside(file, around.folders));
  if (command !== undefined) {
    return { command };
  }
  if (found.length > 0) {
    return {
      problem: `policylint was found only inside this workspace, which is not trusted. Trust it, or install policylint outside it. ${INSTALL}`,
    };
  }
  if (around.setting) {
    return { problem: "The setting policylint.path names no executable file." };
  }
  return { problem: `policylint was not found in .venv, venv or on PATH. ${INSTALL}` };
}

function candidates({ setting, folders, home, searchPath }: Surroundings): string[] {
  // A relative entry of PATH would mean whichever folder the editor was started in.
  const onPath = searchPath.split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  if (!setting) {
    const environments = folders.flatMap((folder) =>
      [".venv", "venv"].map((name) => path.join(folder, name, WINDOWS ? "Scripts" : "bin")),
    );
    return named("policylint", [...environments, ...onPath]);
  }
  if (path.basename(setting) === setting) {
    return named(setting, onPath);
  }
  const file = setting.replace(/^~(?=[/\\])/, () => home).replace("${workspaceFolder}", ".");
  return path.isAbsolute(file) ? [file] : named(file, folders);
}

function named(name: string, folders: readonly string[]): string[] {
  const file = WINDOWS && !path.extname(name) ? `${name}.exe` : name;
  return folders.map((folder) => path.join(folder, file));
}

function isExecutable(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/** A link counts if it, or what it leads to, is in a folder: the workspace controls both. */
function isInside(file: string, folders: readonly string[]): boolean {
  const places = [file, real(file), real(path.dirname(file))];
  return [...folders, ...folders.map(real)].some((folder) =>
    places.some((place) => {
      const relative = path.relative(folder, place);
      return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
    }),
  );
}

function real(file: string): string {
  return fs.existsSync(file) ? fs.realpathSync.native(file) : file;
}
