// Starts one `heeler lsp` for each folder of the workspace.

const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const clients = new Map();

function start(folder) {
  const command = workspace.getConfiguration("heeler").get("path");
  // A path matches whether or not another extension gives these files a language.
  const escaped = folder.uri.fsPath.replace(/[*?[{]/g, "[$&]");
  const pattern = `${escaped}/**/*.{tf,tofu,tfvars,hcl,tf.json,tofu.json,tfvars.json}`;
  const client = new LanguageClient(
    "heeler",
    { command, args: ["lsp"] },
    { documentSelector: [{ scheme: "file", pattern }], workspaceFolder: folder },
  );
  clients.set(folder.uri.toString(), client);
  return client.start();
}

function stop(folder) {
  const client = clients.get(folder.uri.toString());
  clients.delete(folder.uri.toString());
  return client?.stop();
}

exports.activate = (context) => {
  const follow = ({ added, removed }) => Promise.all([...removed.map(stop), ...added.map(start)]);
  context.subscriptions.push(workspace.onDidChangeWorkspaceFolders(follow));
  return follow({ added: workspace.workspaceFolders ?? [], removed: [] });
};

exports.deactivate = () => Promise.all([...clients.values()].map((client) => client.stop()));
