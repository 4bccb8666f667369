// Keep the status bar, the tree and the lenses as fresh as the server's overview.

import * as vscode from "vscode";
import type { Project } from "./protocol";
import type { Server } from "./server";
import { showBudget } from "./statusBar";
import { HomesTree } from "./tree";

// The server answers between keystrokes, so it is asked only when typing pauses.
const PAUSE_MS = 250;

export function showViews(server: Server, log: vscode.LogOutputChannel): vscode.Disposable {
  const tree = new HomesTree();
  const item = vscode.window.createStatusBarItem("budget", vscode.StatusBarAlignment.Right, 100);
  let projects: Project[] = [];
  let timer: NodeJS.Timeout | undefined;

  const refresh = async () => {
    try {
      projects = server.isRunning ? (await server.execute("onehome.overview", {})).projects : [];
    } catch (error) {
      log.warn(`The views could not be refreshed: ${String(error)}`);
      projects = [];
    }
    tree.show(projects);
    showBudget(item, projects);
    server.refreshLenses();
  };

  const refreshSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(() => void refresh(), PAUSE_MS);
  };

  return vscode.Disposable.from(
    item,
    vscode.window.registerTreeDataProvider("onehome.homes", tree),
    server.onDidChange(refreshSoon),
    vscode.window.onDidChangeActiveTextEditor((editor) => editor && showBudget(item, projects)),
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration("onehome") && refreshSoon(),
    ),
    { dispose: () => clearTimeout(timer) },
  );
}
