// Offer `onehome mcp` to VS Code's agents, once for each folder, so that nobody has to configure it.

import * as vscode from "vscode";
import type { Server } from "./server";

/** The API of VS Code 1.101. The extension also runs in earlier versions, whose types it is built with. */
interface McpApi {
  lm?: {
    registerMcpServerDefinitionProvider?(
      id: string,
      provider: {
        onDidChangeMcpServerDefinitions: vscode.Event<void>;
        provideMcpServerDefinitions(): object[];
      },
    ): vscode.Disposable;
  };
  McpStdioServerDefinition: new (
    label: string,
    command: string,
    args: string[],
    env: Record<string, string>,
    version: string,
  ) => { cwd?: vscode.Uri };
}

export function offerMcpServer(server: Server, version: string): vscode.Disposable {
  const api = vscode as unknown as McpApi;
  const changes = new vscode.EventEmitter<void>();
  // There is no program until the workspace has a file of ours, so other projects get no tools.
  const definitions = () => {
    const { program } = server;
    if (!program || !vscode.workspace.isTrusted) return [];
    const folders = vscode.workspace.workspaceFolders ?? [];
    return folders.map((folder) => {
      const label = folders.length > 1 ? `onehome (${folder.name})` : "onehome";
      const definition = new api.McpStdioServerDefinition(label, program, ["mcp"], {}, version);
      return Object.assign(definition, { cwd: folder.uri });
    });
  };
  const provider = api.lm?.registerMcpServerDefinitionProvider?.("onehome", {
    onDidChangeMcpServerDefinitions: changes.event,
    provideMcpServerDefinitions: definitions,
  });
  return vscode.Disposable.from(
    ...(provider ? [provider] : []),
    changes,
    server.onDidFindProgram(() => changes.fire()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => changes.fire()),
  );
}
