// The commands of the palette. Their ids differ from the server's, which the language client registers.

import * as vscode from "vscode";
import { showHistory } from "./history";
import { showFailure } from "./messages";
import type { Pages } from "./pages";
import type { ChangePlace, Place } from "./protocol";
import { reviewSplit } from "./review";
import type { Server } from "./server";

export function registerCommands(server: Server, pages: Pages, extensionUri: vscode.Uri): vscode.Disposable {
  const commands: Record<string, (argument?: never) => Promise<unknown>> = {
    checkWorkspace: () => checkWorkspace(server),
    reviewSplit: async (place?: Partial<Place>) => {
      const file = place?.path ?? (await chooseFileToSplit(server));
      if (file) reviewSplit(file, server, pages, extensionUri);
    },
    reviewPlan: async (uri?: vscode.Uri) => {
      const plan = uri ?? (await choosePlan());
      if (plan) reviewSplit(plan.fsPath, server, pages, extensionUri);
    },
    newTask: () => inChosenFolder((place) => newTask(server, place)),
    editField: () => inChosenFolder((place) => editField(server, place)),
    undoLastMove: () => inChosenFolder((place) => server.execute("onehome.undo", place)),
    showHistory: (place?: Partial<ChangePlace>) =>
      place?.path
        ? showHistory(server, pages, { path: place.path, change: place.change })
        : inChosenFolder((folder) => showHistory(server, pages, folder)),
    showBrief: () => inChosenFolder((place) => showBrief(server, pages, place)),
    openCommits: async (place?: Place) => place && openCommits(server, pages, place),
    createHomes: () => inChosenFolder((place) => createHomes(server, place)),
    explainRule: (code?: string) => explainRule(server, pages, code),
    restart: () => server.restart(),
  };
  return vscode.Disposable.from(
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`onehome.${name}`, (argument?: never) =>
        run(argument).catch(showFailure),
      ),
    ),
  );
}

async function checkWorkspace(server: Server): Promise<void> {
  const { message, counts = {} } = await server.execute("onehome.check", {});
  void vscode.window.showInformationMessage(message);
  if (Object.keys(counts).length) await vscode.commands.executeCommand("workbench.panel.markers.view.focus");
}

async function newTask(server: Server, place: Place): Promise<void> {
  const text = await vscode.window.showInputBox({ title: "Add a Task (1/2)", prompt: "What is to be done?" });
  if (!text) return;
  const prompt = "What must be true first? Leave this empty if it can start now.";
  const when = await vscode.window.showInputBox({ title: "Add a Task (2/2)", prompt });
  if (when !== undefined) await server.execute("onehome.addTask", { ...place, text, when });
}

async function editField(server: Server, place: Place): Promise<void> {
  const fields = [
    { label: "Current mission", field: "mission" },
    { label: "Next gate", field: "gate", description: "The approval or check that comes next" },
    { label: "Status", field: "status", description: "Active, paused or done" },
  ];
  const chosen = await vscode.window.showQuickPick(fields, { placeHolder: "The field to replace" });
  const text = chosen && (await vscode.window.showInputBox({ title: chosen.label, prompt: "The new text." }));
  if (chosen && text) await server.execute("onehome.setField", { ...place, field: chosen.field, text });
}

/** The file being edited if it is a plan, else one that the user picks. */
async function choosePlan(): Promise<vscode.Uri | undefined> {
  const active = vscode.window.activeTextEditor?.document;
  if (active && /^\s*onehome\s+plan\b/im.test(active.getText(new vscode.Range(0, 0, 20, 0))))
    return active.uri;
  return (await vscode.window.showOpenDialog({ title: "The plan to review" }))?.[0];
}

async function showBrief(server: Server, pages: Pages, place: Place): Promise<void> {
  const brief = await server.execute("onehome.brief", place);
  if (brief?.text) await pages.showText("Brief", brief.text);
}

async function openCommits(server: Server, pages: Pages, place: Place): Promise<void> {
  const commits = await server.execute("onehome.showCommits", place);
  if (commits?.text) await pages.showText("Commits", commits.text, vscode.ViewColumn.Beside);
}

async function createHomes(server: Server, place: Place): Promise<void> {
  const languages = [
    { label: "English", language: "en" },
    { label: "한국어", description: "Korean", language: "ko" },
  ];
  if (vscode.env.language.startsWith("ko")) languages.reverse();
  const placeHolder = "The language of the new files. Nothing is overwritten.";
  const chosen = await vscode.window.showQuickPick(languages, { placeHolder });
  if (chosen) await server.execute("onehome.init", { ...place, language: chosen.language });
}

async function explainRule(server: Server, pages: Pages, code?: string): Promise<void> {
  code ??= await vscode.window.showQuickPick((await server.execute("onehome.overview", {})).codes, {
    placeHolder: "The rule to explain",
  });
  const manual = code ? await server.execute("onehome.explain", { code }) : null;
  if (!code || !manual?.markdown) return;
  const page = pages.put(`${code}.md`, manual.markdown);
  // The preview belongs to a built-in extension, which can be turned off.
  await vscode.commands
    .executeCommand("markdown.showPreviewToSide", page)
    .then(undefined, () => vscode.window.showTextDocument(page));
}

/** The file being edited if it can be split, else a session file. */
async function chooseFileToSplit(server: Server): Promise<string | undefined> {
  const overview = await server.execute("onehome.overview", {});
  const homes = overview.projects.flatMap((project) => project.homes.filter((home) => home.canSplit));
  const active = vscode.window.activeTextEditor?.document.uri.toString();
  const edited = homes.find((home) => vscode.Uri.file(home.path).toString() === active);
  if (edited) return edited.path;
  const sessions = homes.filter((home) => home.role === "session");
  const choices = (sessions.length ? sessions : homes).map((home) => ({
    label: vscode.workspace.asRelativePath(home.path),
    description: home.size,
    path: home.path,
  }));
  if (!choices.length) throw new Error("There is no session, backlog or status file to split.");
  if (choices.length === 1) return choices[0]?.path;
  return (await vscode.window.showQuickPick(choices, { placeHolder: "The file to split" }))?.path;
}

/** Run with the file being edited, or else with a folder of the workspace. */
async function inChosenFolder(run: (place: Place) => Promise<unknown>): Promise<void> {
  const active = vscode.window.activeTextEditor?.document.uri;
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (active?.scheme === "file" && (!folders.length || vscode.workspace.getWorkspaceFolder(active))) {
    await run({ path: active.fsPath });
    return;
  }
  if (!folders.length) throw new Error("Open a folder or a hand-off file first.");
  const folder = folders.length === 1 ? folders[0] : await vscode.window.showWorkspaceFolderPick();
  if (folder) await run({ path: folder.uri.fsPath });
}
