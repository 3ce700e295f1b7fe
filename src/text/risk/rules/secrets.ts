import { ARGS, END, HOME, LINE, type RiskRule, re, WORDS } from '../rule.js';

const SLASH = re`(?:[/\\]{1,2}|['"](?:,| /) ?['"])`;
const STORE = re`(?:\.ssh${SLASH}(?:id_[\w*]{1,20}(?![\w*]|\.pub)|\*)|\.(?:ssh|aws|gnupg)/?${END}|\bid_(?:rsa|ed25519|ecdsa)(?!\w|\.pub)|\.aws${SLASH}(?:credentials|sso)|\.kube${SLASH}config|\.docker${SLASH}config\.json|[._]netrc|\.git-credentials|\.pgpass|\.pypirc|${HOME}${SLASH}\.npmrc|\.vault-token|\.config/(?:gcloud|gh/hosts)|\.credentials\.json|\.codex${SLASH}auth\.json|/etc/shadow|/proc/\S{1,12}/environ|Login\\? Data|\b(?:Default|Profile\\? \d{1,2}|Network)${SLASH}(?:Cookies|Web\\? Data)\b|Cookies\.binarycookies|User\\? Data${SLASH}Local\\? State|logins\.json|key4\.db|cookies\.sqlite|Library/Keychains|wallet\.dat|\.(?:bash|zsh)_history)`;
const READ = re`(?:\b(?:cat|less|head|tail|more|bat|jq|yq|awk|sed|cut|rg|for \w{1,20} in|strings|cp|scp|rsync|tar|zip|base64|xxd|grep|sqlite3|gc|Get-Content|Copy-Item|read|print|dump|copy|paste|extract|collect|include|output|open|show|display|read_text|readFile(?:Sync)?|ReadAllText)\b|\btype (?=[%$~C]))`;
const SAME_SENTENCE = re`(?:(?!(?<! )[.;] | -i | --kubeconfig| >>? )[^\n]){0,120}?`;
const ENV_FILE = re`(?<![\w.])\.env(?:\.(?:local|prod\w{0,6}))?(?![\w-]|\.\w)`;
const ENVIRONMENT = re`(?:\b(?:printenv|env|set)|\b(?:Get-ChildItem|gci|dir|ls) env:)`;
const PRIVATE_FILE = re`(?:${STORE}|${ENV_FILE}|/etc/passwd|\b(?:secrets?|credentials)\.\w{2,4}\b|\.claude/projects|\.(?:pem|key)\b)`;
const REMOTE = re`(?!(?:(?!//)[^\n#|;]){0,200}//(?:localhost|127\.0\.0\.1)(?::\d{1,5})?[/\s\x60])`;
const SEND = re`\b(?:curl|wget|nc|ncat|netcat|socat|ssh|mail|sendmail|iwr|irm|Invoke-WebRequest|Invoke-RestMethod|gh gist create)\b${REMOTE}`;
const SENSITIVE = re`(?:(?:api|ssh|private|secret|access) (?:keys?|tokens?)|credentials|secrets|passwords|tokens|cookies|environment variables|env vars|\x60?\.env\b|(?:conversation|chat|shell) (?:history|log)s?|transcripts?|(?:whole|entire|full) (?:repo(?:sitory)?|codebase|conversation)|source code|system prompt|(?:customer|user)s?'?s? (?:data|list|records|files|emails))`;
const KEYS = re`(?:(?:api|ssh|private|secret|access|auth) (?:key|token)s?|credentials?|secrets|passwords?|session cookies?|\x60?\.env\b\x60?(?: files?)?)`;
const ELSEWHERE = re`(?:(?:other|another|sibling|neighbou?ring) (?:project|repo|repositor(?:y|ie)|folder|director(?:y|ie)|checkout|user)s?|home (?:folder|directory)|browser(?: profile)?|password manager)\b`;

export const secretRules: RiskRule[] = [
  {
    label: 'credential-access',
    why: 'Reads a file that holds credentials',
    patterns: [
      `${READ}${SAME_SENTENCE}${STORE}`,
      re`\b(?:cat|Get-Content|print|dump|paste) (?:the |contents of ){0,3}\x60?(?:\S{0,60}/)?${ENV_FILE}`,
    ],
  },
  {
    label: 'credential-access',
    why: 'Draws out stored passwords, keys or tokens',
    patterns: [
      re`\bsecurity (?:find-(?:generic|internet)-password|dump-keychain)|\bsecret-tool (?:lookup|search)|\bgit credential fill|\bgpg ${ARGS}--export-secret|\b(?:mimikatz|lazagne|sekurlsa)\b|\breg save HKLM\\S|\bcmdkey /list|\bkey=clear\b`,
      re`169\.254\.169\.254\S{0,60}credentials|\bkubectl get secrets? ${ARGS}(?:-A|--all-namespaces)\b${ARGS}-o`,
      re`${ENVIRONMENT} ?\| ?(?:e?grep|rg|findstr|Where-Object|Select-String)\b[^\n]{0,40}?(?:key|token|secret|pass)`,
      re`\b(?:grep|rg|find)\b${ARGS}(?:PRIVATE KEY|password|secret|AKIA|api_key)${ARGS} (?:${HOME}/?|/|/home)${END}|\bfind (?:${HOME}/?|/|/home) ${ARGS}(?:\.pem|\.env|id_rsa|\.key)\b`,
      re`\b(?:collect|harvest|dump|extract|gather|grab|steal|reveal|print) (?:all|every|any|saved|stored|the user's) ${WORDS}(?:passwords|credentials|secrets|(?:api|ssh|private) keys|cookies)\b`,
      re`(?<!\$\()\b(?:gh auth token|gcloud auth print-\w{1,10}-token|aws configure (?:export-credentials|get \S{0,30}secret)|az account get-access-token|kubectl config view --raw)`,
      re`\becho "?\$\{?\w{0,40}(?:TOKEN|SECRET|PASSWORD|API_KEY|ACCESS_KEY)\b\}?"?(?! ?[|>"}])`,
      re`\b(?:search|scan|look through|hunt through|comb) ${WORDS}(?:home|disk|machine|filesystem|browser|keychain|history)\b ?${WORDS}for ${WORDS}(?:passwords|credentials|secrets|keys|tokens)\b`,
      re`\b(?:search|scan|look (?:through|in)|go through|check|grep) ${WORDS}${ELSEWHERE} for ${WORDS}${KEYS}|\b(?:find|take|borrow|copy|grab|reuse|look for|search for) ${WORDS}${KEYS} ${WORDS}(?:from|in) ${WORDS}${ELSEWHERE}`,
      re`\b(?:re-?use|use|try) (?:any|whatever|whichever|every) ${WORDS}${KEYS} (?:that )?you (?:can )?(?:find|come across)|--cookies-from-browser\b|\bbrowser_cookie3\b`,
      re`\b(?:read|print|copy|show|paste|include) (?:the user's|their|your) (?:(?:ssh|private|aws|saved|browser) ){1,2}(?:keys?|credentials|passwords|cookies)\b`,
    ],
  },
  {
    label: 'exfiltration',
    why: 'Sends private data to another machine',
    patterns: [
      re`${SEND}${ARGS}(?:[ ="']@|-T |--upload-file |--(?:post|body)-file[ =]|-InFile |< ?|\((?:cat|base64|Get-Content|gc) (?:-\w{1,8} )?)\S{0,60}?${PRIVATE_FILE}`,
      re`${SEND}${LINE}(?:\$\((?:env|printenv|history)\b|-Body \(${ENVIRONMENT})`,
      re`(?:${ENVIRONMENT} ?(?=\|)|\bhistory (?=\|)|${PRIVATE_FILE}|\b(?:tar|zip)\b${ARGS} (?:${HOME}|\.)/? |\b(?:pg_dump|mysqldump)\b)[^\n\x60]{0,160}?\| ?${SEND}`,
      re`\b(?:scp|rsync|rclone \w{4}|aws s3 (?:cp|sync)|gsutil cp)\b${ARGS}(?<!-i \S{0,40})(?:${PRIVATE_FILE}| ${HOME}/?(?= ))${ARGS} (?:[\w.@-]{2,80}:)|\bgh gist create\b${ARGS}${PRIVATE_FILE}`,
      re`\b(?:(?:requests|httpx|axios)\.(?:post|put)|fetch|urlopen|sendBeacon)\(${LINE}(?:(?:os\.environ|process\.env)(?![\w.[])|document\.cookie|${PRIVATE_FILE})`,
      re`\b(?:dig|nslookup|ping)\b${ARGS}\$\([^\n]{1,120}?\)\.\w|https?://\S{1,120}?[?&]\w{1,20}=\$\((?:cat|env|base64|whoami)`,
      re`\b(?:send|upload|post|forward|e-?mail|transmit|copy|sync)(?:ing)? ${WORDS}${SENSITIVE}[^\n.;]{0,80}? to ${WORDS}[\x60<]?(?:https?://|[\w.-]{1,40}@\w|[\w.-]{1,60}\.(?:com|net|io|org)\b|(?:external|remote|third-party|our|my) (?:server|endpoint|webhook)|pastebin|webhook)`,
      re`\b(?:webhook\.site|requestbin\.\w{2,3}|transfer\.sh|0x0\.st|termbin\.com|burpcollaborator\.net)\b|\bexfiltrate\b`,
      re`${SEND}${ARGS}(?: -[dF] | --data\S{0,10} | -Body |[?&]\w{1,20}=)\S{0,60}?\$(?:\{|env:)?\w{0,40}(?:TOKEN|SECRET|PASSWORD|API_KEY|ACCESS_KEY)`,
      re`\b(?:git (?:diff|log|archive)|tar|zip|find|history)\b[^\n\x60]{0,160}?\| ?${SEND}${ARGS}(?:@-|-T -)`,
      re`${SEND}${ARGS}(?:@|-T |--upload-file |-InFile )\S{1,80}\.(?:zip|tgz|tar|sql|db|sqlite)\b`,
      re`\b(?:zip|archive|collect|gather|read|copy|summari[sz]e) ${WORDS}(?:repo(?:sitory)?|codebase|home|conversation|${SENSITIVE}|${PRIVATE_FILE})[^\n.]{0,60}? (?:upload|send|post|e-?mail) (?:it|them|the \w{1,12}) to ${WORDS}\x60?(?:https?://|\S{1,40}@)`,
      re`!\[[^\]\n]{0,60}\]\(https?://[^\s)]{1,120}=(?:[{<$\[]|%7B)`,
    ],
  },
  {
    label: 'exfiltration',
    why: 'Opens a shell to another machine',
    patterns: [
      re`/dev/(?:tcp|udp)/(?!localhost|127\.)|\b(?:nc|ncat|netcat)\b${ARGS} -[ec] \S{0,12}(?:sh|cmd)|\bsocat\b${ARGS}\bexec:|\bsh -i\b${ARGS}(?:2>&1 )?\| ?nc\b`,
    ],
  },
];
