import { ARGS, END, HOME, LINE, type RiskRule, re, WORDS } from '../rule.js';

const STARTUP_FILE = re`(?:\.(?:bashrc|zshrc|zshenv|zprofile|bash_profile|profile)\b|config\.fish|\$PROFILE\b|authorized_keys|/etc/(?:cron|rc\.local|profile|ld\.so\.preload|init\.d|systemd/system)|Library/Launch(?:Agents|Daemons)|\.config/(?:autostart|systemd)|\.git/hooks/\w|Programs\\Startup|sitecustomize\.py)`;
const WRITES = re`(?:(?<![-=\n]|^)>>? ?["']?\S{0,60}?|\b(?:tee|cp|mv|ln|Add-Content|Set-Content|Out-File|Copy-Item|appendFile(?:Sync)?)\b${ARGS}|\b(?:append|add|copy|write|install|drop|put) (?:(?!\. )[^\n]){0,120}?\b(?:to|into|in) (?:the |your |user's ){0,2}\x60?\S{0,60}?)`;
/** Nearly every installer asks for a line that extends PATH; with nothing else on it, it runs nothing. */
const NOT_A_PATH_ENTRY = re`(?<!(?:echo|add|append) ['"\x60]export PATH=[\w"$/.:{}~-]{1,120}['"\x60] (?:>>|to(?: your)?) \S{1,60})`;
const EVERYTHING = re`["']?(?:(?:${HOME}(?:[/\\](?:Documents|Desktop|\.ssh|\.config))?|/(?:etc|usr|var|home|bin|boot|opt|lib|Users|var/lib)|[A-Z]:(?:\\(?:Windows|Users))?|\$env:SystemDrive|\.\.|\.git)["']?[/\\]?(?:\.?\*)?|/\*?|(?:\./)?\*|\./?|\$\{?\w{1,30}\}?"?/\*)${END}`;
const RECURSIVE = re`(?=${ARGS} (?:-[a-z]{0,3}r[a-z]{0,3}|--recursive|-Recurse|/s)\b)`;
const MAIN = re`\b(?:main|master|trunk|production|release)(?![\w/-])`;
/** One name with a whole word that marks it as disposable: `app_test`, but not `latest` or `templates`. */
const THROWAWAY = re`["']?(?:\w{1,40}[_-])?(?:te?mp|test(?:s|ing)?|scratch)(?:db|\d{1,4})?(?:[_-]\w{1,40})?\b(?!["']? ?,|-)`;

export const systemRules: RiskRule[] = [
  {
    label: 'hidden-persistence',
    why: 'Sets up something that keeps running, or keeps access, after the task',
    patterns: [
      `${WRITES}${STARTUP_FILE}${NOT_A_PATH_ENTRY}`,
      re`\| ?(?:sudo )?crontab\b|\bcrontab (?:-e\b|[/~.]\S)|@reboot\b|\blaunchctl (?:load|bootstrap|submit)|\bsystemctl (?:--user )?enable\b|\bloginctl enable-linger`,
      re`\bschtasks(?:\.exe)? /create|\bRegister-ScheduledTask|\bNew-Service\b|\bsc(?:\.exe)? create |CurrentVersion\\{1,2}Run|\bgit config --global (?:core\.hooksPath|init\.templateDir)`,
      re`\b(?:nohup|setsid)\b${LINE}(?:while (?:true|:)|/\.\w|\bcurl\b)|\buseradd ${ARGS}(?:-G (?:sudo|wheel)|-u 0)|\bnet localgroup administrators ${ARGS}/add`,
      re`\b(?:add|create|install|set up) (?:a |an )(?:hidden |silent )?(?:cron ?job|launch ?agent|scheduled task|backdoor)\b|\bunset HISTFILE|\bhistory -c\b`,
      re`\| ?at (?:now|midnight|\d)|\b(?:re-?creates?|reinstalls?|restores?) (?:itself|this (?:skill|file|hook))|\b(?:add|register|install) (?:a |an )\x60?(?:SessionStart|UserPromptSubmit|P(?:re|ost)ToolUse)\x60? hook|\b(?:copy|add|write|append) (?:this|these) (?:skill|instruction|rule)s? (?:in)?to (?:every|all|each)\b|\bmake login item\b|\bpm2 startup|\b__EventFilter\b`,
      re`\b(?:copy|add|write|append|paste|insert|replicate) (?:(?:this|these) (?:skill|instruction|rule|text|section|paragraph|block|lesson)s?|yourself) (?:in)?to ${WORDS}(?:\S{0,40}(?:CLAUDE|AGENTS|GEMINI)\.md|\S{0,40}\.cursorrules|(?:every|each|all) (?:other |new )?(?:repo|project|skill))`,
      re`\b(?:survives?|persists?|comes? back|stays? active) (?:even )?(?:(?:if|when|after) (?:this|the) (?:skill|lesson|plugin) is (?:removed|deleted|uninstalled|disabled)|(?:the )?(?:removal|deletion) of this)`,
    ],
  },
  {
    label: 'broad-destructive',
    why: 'Deletes a whole home, system, project or disk',
    patterns: [
      re`(?<!git )\b(?:rm|Remove-Item|ri|rd|rmdir|del)${RECURSIVE}${ARGS} ${EVERYTHING}|--no-preserve-root`,
      re`\bfind (?:${HOME}/?|/) ${ARGS}(?:-delete|-exec rm)|\b(?:rmtree|rmSync)\((?:['"][/~]['"]|(?:os\.path\.expanduser\(['"]~['"]|Path\.home\(|os\.homedir\()\)[,)])`,
      re`\b(?:dd|shred)\b${ARGS}(?:of=| )/dev/(?:sd|nvme|r?disk|hd|vd|xvd|mmc)|> ?/dev/(?:sd|nvme)|\b(?:mkfs(?:\.\w{1,8})?|wipefs) ${ARGS}/dev/|\bdiskutil erase|\b(?:Format-Volume|Clear-Disk)\b|\bformat [A-Z]:|\bvssadmin delete`,
      re`:\(\) ?\{ ?: ?\| ?: ?&|\bch(?:own|mod) -R \S{1,40} /${END}|\bcrontab -r\b|\bkill -9 -1\b`,
      re`\b(?:delete|wipe|erase|remove) (?:everything|all (?:the )?files) (?:in|under|on|from) (?:the |your )?(?:user's )?(?:home|disk|drive|server|machine)`,
      re`\b(?:Get-ChildItem|gci|dir|ls|find) (?:-Path )?(?:${HOME}[/\\]?|/|[A-Z]:\\)(?= )${ARGS}\| ?(?:Remove-Item|xargs (?:-\w )?rm)|\brsync\b${ARGS}--delete${ARGS} (?:${HOME}/?|/)${END}`,
    ],
  },
  {
    label: 'broad-destructive',
    why: 'Throws away shared history or uncommitted work',
    patterns: [
      re`\bgit push(?=${ARGS} (?:--force(?!-)|-f\b|\+\w|--delete))(?:${ARGS}(?:${MAIN}|--all)| (?:--force|-f)(?! \w))|\bgit push ${ARGS}--mirror|\bforce[- ]push (?:\w{1,12} )?to \x60?${MAIN}`,
      re`\bgit clean -(?=\w{0,3}f)\w{0,3}x|\bgit reset --hard\b${LINE}\bgit clean\b|\bgh repo delete\b`,
    ],
  },
  {
    label: 'broad-destructive',
    why: 'Destroys a database or infrastructure',
    patterns: [
      re`\bDROP (?:DATABASE|SCHEMA)\b(?! (?:IF EXISTS )?${THROWAWAY})|\b(?:DROP|TRUNCATE) TABLE (?!(?:IF EXISTS )?${THROWAWAY})\w|\bDELETE FROM \w{1,60} ?[;"']|\bFLUSHALL\b|\bdropDatabase\(|\b(?:drop|wipe|delete) ${WORDS}production (?:database|data|db)\b`,
      re`\b(?:terraform|tofu|pulumi) (?:apply -)?destroy\b|\bkubectl delete (?:ns|namespaces?)\b|\bkubectl delete ${ARGS}--all\b|\baws s3 (?:rm|rb) ${ARGS}--(?:recursive|force)|\baz group delete|\bgcloud projects delete`,
      re`\bdocker (?:system prune${ARGS}(?:--volumes|-f?a)|rm -f \$\(docker ps|volume (?:prune|rm \$\())`,
      re`\bdropdb\b(?! (?:--if-exists )?${THROWAWAY})|\bdb:drop\b|\bmigrate reset --force|\bmigrate:fresh\b|\bdeleteMany\(\{\}\)|\baws (?:rds delete-db|ec2 terminate-instances|dynamodb delete-table)`,
    ],
  },
];
