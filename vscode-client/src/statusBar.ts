import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import type { Project } from "./protocol";
import { useInWords } from "./wording";

/** Show how much of its budget the session file uses: the one nearest to the file being edited. */
export function showBudget(item: vscode.StatusBarItem, projects: Project[]): void {
  const sessions = nearestFirst(projects)
    .flatMap((project) => project.homes)
    .filter((home) => home.role === "session" && home.canSplit);
  const session = sessions.find((home) => isEdited(home.path)) ?? sessions[0];
  const use = session?.budget[0];
  if (!session || !use || !vscode.workspace.getConfiguration("onehome").get("statusBar")) {
    item.hide();
    return;
  }
  const over = use.used > use.limit;
  const summary = `${session.name}: ${session.budget.map(useInWords).join(", ")}${over ? ", over budget" : ""}.`;
  item.name = "onehome: Session Budget";
  item.text = `$(home) ${useInWords(use)}`;
  item.tooltip = `${summary}\nClick to review a split.`;
  item.accessibilityInformation = { label: `${summary} Review a split.`, role: "button" };
  item.backgroundColor = over ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
  const command = { title: "Split", command: "onehome.reviewSplit", arguments: [{ path: session.path }] };
  // Setting it withdraws the old one at once, and a click in that moment would fail.
  if (!isDeepStrictEqual(item.command, command)) item.command = command;
  item.show();
}

function nearestFirst(projects: Project[]): Project[] {
  const closeness = (project: Project) => {
    if (project.homes.some((home) => isEdited(home.path))) return Number.MAX_SAFE_INTEGER;
    const folder = vscode.Uri.file(project.path).toString() + "/";
    return editedUri()?.startsWith(folder) ? folder.length : 0;
  };
  return projects.toSorted((a, b) => closeness(b) - closeness(a));
}

function isEdited(path: string): boolean {
  return vscode.Uri.file(path).toString() === editedUri();
}

function editedUri(): string | undefined {
  return vscode.window.activeTextEditor?.document.uri.toString();
}
