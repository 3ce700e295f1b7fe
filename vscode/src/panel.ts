// The web page's code, in a webview.
import { Uri, ViewColumn, type Webview, type WebviewPanel, window } from 'vscode';
import type { Finding } from '../../src/lessons/review/risks.js';
import { plural } from '../../src/text/cut.js';
import type { Send } from './bridge.js';
import { gateRisks } from './risk-gate.js';

/** The most findings that the dialog lists, since it does not scroll. The panel behind it marks them all. */
const MAX_LISTED = 8;

export function openPanel(root: Uri, send: Send, onRefresh: () => void): WebviewPanel {
  const media = Uri.joinPath(root, 'media');
  // A hidden panel is kept, or an edit in progress would be lost on a change of tab.
  const options = { enableScripts: true, retainContextWhenHidden: true, localResourceRoots: [media] };
  const panel = window.createWebviewPanel('skillmine.review', 'skillmine', ViewColumn.Active, options);
  const { webview } = panel;
  const gated = gateRisks(send, confirmRisks);
  panel.iconPath = Uri.joinPath(media, 'icon.svg');
  webview.html = renderShell(webview, media);
  webview.onDidReceiveMessage(async ({ id, method, request }) => {
    await webview.postMessage({ id, answer: await gated(method, request) });
    if (method === 'overview') onRefresh();
  });
  return panel;
}

async function confirmRisks(findings: Finding[]): Promise<boolean> {
  const listed = findings
    .slice(0, MAX_LISTED)
    .map(({ label, file, line, text, why }) => `${label}, ${file ? `${file}, ` : ''}line ${line}: ${why}\n${text}`);
  const rest = findings.slice(MAX_LISTED).map(({ label }) => label);
  const more =
    rest.length > 0 ? [`And ${rest.length} more, marked in the panel: ${[...new Set(rest)].join(', ')}`] : [];
  const message = `This text has ${plural(findings.length, 'risk')}. An agent will follow it with your permissions.`;
  // Enter presses the first item, and Cancel is never first, so a harmless one stands before the acknowledgement.
  const [back, accept] = ['Back to the Text', 'Acknowledge and Continue'];
  const detail = [...listed, ...more].join('\n\n');
  return (await window.showWarningMessage(message, { modal: true, detail }, back, accept)) === accept;
}

function renderShell(webview: Webview, media: Uri): string {
  const link = (name: string): Uri => webview.asWebviewUri(Uri.joinPath(media, name));
  const policy = `default-src 'none'; script-src ${webview.cspSource}; style-src ${webview.cspSource}; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>skillmine</title>
<link rel="stylesheet" href="${link('page.css')}">
<script src="${link('page.js')}" defer></script>
</head>
<body></body>
</html>`;
}
