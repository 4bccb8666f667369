import * as vscode from "vscode";
import { whenOurFilesAppear } from "./activation";
import { registerCommands } from "./commands";
import { offerMcpServer } from "./mcp";
import { Pages } from "./pages";
import { restoreReviews } from "./review";
import { Server } from "./server";
import { showViews } from "./views";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("onehome", { log: true });
  const server = (running = new Server(context.extensionPath, log));
  const pages = new Pages();
  const restartIfStarted = () => (server.wasStarted ? server.restart() : undefined);

  context.subscriptions.push(
    log,
    pages.register(),
    showViews(server, log),
    registerCommands(server, pages, context.extensionUri),
    restoreReviews(server, pages, context.extensionUri),
    offerMcpServer(server, (context.extension.packageJSON as { version: string }).version),
    vscode.commands.registerCommand("onehome.showLog", () => log.show()),
    vscode.workspace.onDidGrantWorkspaceTrust(restartIfStarted),
    vscode.workspace.onDidChangeConfiguration((change) =>
      change.affectsConfiguration("onehome.path") ? restartIfStarted() : undefined,
    ),
  );
  whenOurFilesAppear(context, log, () => void server.start());
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
