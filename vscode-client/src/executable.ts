// Which program is the server: the one in the settings, then the bundled one, then the one on PATH.

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";

const SUFFIX = process.platform === "win32" ? ".exe" : "";
// A virus scanner may hold up the first run of a new program for this long.
const PATIENCE_MS = 60_000;

export async function findServer(
  extensionPath: string,
  log: vscode.LogOutputChannel,
): Promise<string | undefined> {
  const setting = vscode.workspace.getConfiguration("onehome").get("path", "").trim();
  if (!vscode.workspace.isTrusted) {
    log.info("This folder is not trusted, so `onehome.path` is ignored.");
  } else if (setting) {
    const chosen = await firstThatRuns(meaningsOf(setting), "the server in `onehome.path`", log);
    if (chosen) return chosen;
    void warnOfSetting();
  }
  const bundled = path.join(extensionPath, "server", "onehome" + SUFFIX);
  return (
    (await firstThatRuns([bundled], "the bundled server", log)) ??
    (await firstThatRuns(onPath("onehome"), "the server on PATH", log))
  );
}

/** Running it is the only sure test: a package for another platform or C library installs without complaint. */
async function firstThatRuns(
  programs: string[],
  description: string,
  log: vscode.LogOutputChannel,
): Promise<string | undefined> {
  for (const program of programs) {
    try {
      const options = { cwd: homedir(), timeout: PATIENCE_MS, windowsHide: true };
      const answer = (await promisify(execFile)(program, ["--version"], options)).stdout.trim();
      if (answer.startsWith("onehome ")) {
        log.info(`Using ${description}: ${program} (${answer})`);
        return program;
      }
      log.warn(`${program} is not onehome.`);
    } catch (error) {
      log.warn(`${program} does not run here. ${String(error)}`);
    }
  }
  log.warn(`Could not use ${description}.`);
  return undefined;
}

function meaningsOf(setting: string): string[] {
  if (!/[\\/]/.test(setting)) return onPath(setting);
  const expanded = setting.replace(/^~(?=[\\/])/, homedir).replace(/^\$\{workspaceFolder\}/, ".");
  if (path.isAbsolute(expanded)) return [expanded];
  return (vscode.workspace.workspaceFolders ?? []).map((folder) => path.join(folder.uri.fsPath, expanded));
}

/** Searched here, because the system would also look in the working directory, which may be untrusted. */
function onPath(name: string): string[] {
  return (process.env.PATH ?? "")
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder))
    .filter(
      (folder) => vscode.workspace.isTrusted || !vscode.workspace.getWorkspaceFolder(vscode.Uri.file(folder)),
    )
    .map((folder) => path.join(folder, name.endsWith(SUFFIX) ? name : name + SUFFIX))
    .filter((program) => existsSync(program));
}

async function warnOfSetting(): Promise<void> {
  const message = "The program in the setting onehome.path does not run, so the default server is used.";
  const choice = await vscode.window.showWarningMessage(message, "Open Setting", "Show Log");
  if (choice === "Open Setting")
    await vscode.commands.executeCommand("workbench.action.openSettings", "onehome.path");
  if (choice === "Show Log") await vscode.commands.executeCommand("onehome.showLog");
}
