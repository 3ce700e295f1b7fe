import type { Env, Host } from '../core/host.js';
import { runTool } from '../core/system/run.js';
import { oneLine } from '../text/render.js';
import { escapeXml } from './service/supervisor.js';

const TIMEOUT_MS = 10_000;
const MAX_CHARS = 300;

const APPLESCRIPT = ['on run argv', 'display notification (item 2 of argv) with title (item 1 of argv)', 'end run'];

// Windows shows a toast only for a registered application, so this borrows PowerShell's own id.
const POWERSHELL = [
  '$m = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]',
  '$x = $m::GetTemplateContent([Windows.UI.Notifications.ToastTemplateType]::ToastText02)',
  "$t = $x.GetElementsByTagName('text')",
  '$null = $t.Item(0).AppendChild($x.CreateTextNode($env:SKILLMINE_NOTICE_TITLE))',
  '$null = $t.Item(1).AppendChild($x.CreateTextNode($env:SKILLMINE_NOTICE_TEXT))',
  "$id = '{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\\WindowsPowerShell\\v1.0\\powershell.exe'",
  '$m::CreateToastNotifier($id).Show([Windows.UI.Notifications.ToastNotification]::new($x))',
].join('; ');

/** Shows a desktop notice if there is a desktop. Never rejects. The text may be a model's, so it is never script source. */
export async function notify(host: Host, platform: NodeJS.Platform, title: string, text: string): Promise<void> {
  const [tool, args, env] = chooseTool(platform, oneLine(title.slice(0, MAX_CHARS)), oneLine(text.slice(0, MAX_CHARS)));
  await Promise.allSettled([runTool({ ...host.env, ...env }, tool, args, { timeout: TIMEOUT_MS })]);
}

/** The cause is left out, since a notice may show on a locked screen. */
export function notifyOfFault(host: Host, platform: NodeJS.Platform): Promise<void> {
  return notify(host, platform, 'skillmine', 'Mining has stopped. Run "skillmine doctor" to see why.');
}

function chooseTool(platform: NodeJS.Platform, title: string, text: string): [string, string[], Env?] {
  if (platform === 'darwin') return ['osascript', [...APPLESCRIPT.flatMap((line) => ['-e', line]), '--', title, text]];
  if (platform === 'win32') {
    const env = { SKILLMINE_NOTICE_TITLE: title, SKILLMINE_NOTICE_TEXT: text };
    return ['powershell', ['-NoProfile', '-NonInteractive', '-Command', POWERSHELL], env];
  }
  // notify-send reads backslash escapes in the body, and the desktop reads markup there.
  const body = escapeXml(text.replaceAll('\\', '\\\\'));
  return ['notify-send', ['--app-name=skillmine', '--', title, body]];
}
