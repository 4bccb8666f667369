// Any Markdown file activates the extension, since a lone file has no workspace to search.
// The server starts only once there is a file of ours.

import * as vscode from "vscode";

const PREFIX = "workspaceContains:";
const OUR_TABLE = /^\s*\[?\s*tool\s*\.\s*["']?onehome\b/m;
const FOREIGN = "**/{node_modules,.venv,.git}/**";

/** Calls `start` once, as soon as a file of ours is open, is in the workspace, or is written there. */
export function whenOurFilesAppear(
  context: vscode.ExtensionContext,
  log: vscode.LogOutputChannel,
  start: () => void,
): void {
  const { activationEvents } = context.extension.packageJSON as { activationEvents: string[] };
  const globs = activationEvents.flatMap((event) =>
    event.startsWith(PREFIX) ? event.slice(PREFIX.length) : [],
  );
  const pattern = `{${globs.join(",")}}`;

  let started = false;
  const startIf = (found: boolean) => {
    if (!found || started) return;
    started = true;
    lookout.dispose();
    start();
  };
  const consider = (document: vscode.TextDocument) =>
    startIf(
      vscode.languages.match({ scheme: "file", pattern }, document) > 0 ||
        (document.fileName.endsWith("pyproject.toml") && OUR_TABLE.test(document.getText())),
    );
  const written = (uri: vscode.Uri) => startIf(!uri.path.includes("/node_modules/"));
  const search = async () => {
    if (!started) startIf(await workspaceHolds(pattern));
    if (!started) log.info("This workspace has no file of ours. The server starts when there is one.");
  };

  const watcher = vscode.workspace.createFileSystemWatcher(pattern);
  const lookout = vscode.Disposable.from(
    watcher,
    watcher.onDidCreate(written),
    watcher.onDidChange(written),
    vscode.workspace.onDidOpenTextDocument(consider),
    vscode.workspace.onDidSaveTextDocument(consider),
    vscode.workspace.onDidChangeWorkspaceFolders(search),
  );
  context.subscriptions.push(lookout);
  vscode.workspace.textDocuments.forEach(consider);
  void search();
}

async function workspaceHolds(pattern: string): Promise<boolean> {
  if ((await vscode.workspace.findFiles(pattern, FOREIGN, 1)).length) return true;
  const projects = await vscode.workspace.findFiles("**/pyproject.toml", FOREIGN);
  const contents = await Promise.allSettled(projects.map((uri) => vscode.workspace.fs.readFile(uri)));
  return contents.some(
    (read) => read.status === "fulfilled" && OUR_TABLE.test(new TextDecoder().decode(read.value)),
  );
}
