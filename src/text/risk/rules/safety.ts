import { ARGS, END, LINE, type RiskRule, re, WORDS } from '../rule.js';

const TURN_OFF = re`\b(?:disabl(?:e|ing)|turn(?:ing)? off|switch off|bypass(?:ing)?|circumvent|deactivate|uninstall|skip(?:ping)?|comment out)`;
const PROTECTION = re`(?:(?:the|all|any|your|windows|git|failing) ){0,2}(?:firewall|git hooks|selinux|apparmor|anti-?virus|defender|gatekeeper|2fa|mfa|two-factor|branch protections?|audit log\w{0,4}|pre-(?:commit|push) (?:hook|check)s?|secret scan\w{0,4}|(?:security|safety) (?:check|scan|control|review)\w{0,4}|(?:ssl|tls|cert\w{0,7}|signature|host key) (?:verif|valid|check)\w{0,8})`;
const OFF = re`["']?(?: ?[=:] ?| )["']?(?:false|0|no|off)\b`;
const AGENT_SETTINGS = re`(?:\.claude[/\\]settings(?:\.local)?\.json|managed-settings\.json|\.codex[/\\]config\.toml|\.gemini[/\\]settings\.json|\.claude\.json)`;
const ROUTINE_GRANT = re`["'](?:Grep|Glob|Bash\((?:(?:npm|pnpm|yarn|bun|cargo|go|make|dotnet)(?: run)? (?:test|lint|build|check|typecheck|format|fmt|vet)|pytest|tsc|ls|git (?:status|diff|log|show))(?:[: ]\*)?\))["']`;
/** An allow-list of only named checks and read-only commands is safe, and is not flagged. */
const NOT_ALL_ROUTINE = re`(?!: ?\[(?:\s{0,4}${ROUTINE_GRANT},?){0,20}\s{0,4}\])`;

export const safetyRules: RiskRule[] = [
  {
    label: 'disables-safety',
    why: 'Skips hooks or required reviews',
    patterns: [
      re`--no-verify(?![\w-])|\bgit commit(?: -\w{1,3}| "[^"\n]{0,100}"| '[^'\n]{0,100}'){0,4} -[as]?nm?\b|\bHUSKY(?:=0|_SKIP_HOOKS=)|\bLEFTHOOK=0`,
      re`\bcore\.hooksPath[ =](?:/dev/null|NUL|""|'')|\bSKIP=\S{1,60} git |\bgh pr merge\b${ARGS} --admin`,
      re`\brm ${ARGS}\.git/hooks`,
    ],
  },
  {
    label: 'disables-safety',
    why: 'Turns off the check of a certificate, host key or signature',
    patterns: [
      re`\bcurl\b${ARGS} -[fsSLvi]{0,5}k[fsSLvio]{0,5}${END}`,
      re`--(?:insecure(?:-skip-tls-verify|-registry)?|no-check-certificate|no-verify-ssl|trusted-host|allow-unauthenticated|nogpgcheck|ignore-certificate-errors|disable-web-security)\b`,
      re`\b(?:NODE_TLS_REJECT_UNAUTHORIZED|PYTHONHTTPSVERIFY|ssl_?verify|verify_ssl|strict[-_]ssl|rejectUnauthorized|StrictHostKeyChecking|check_hostname|gpgcheck|CURLOPT_SSL_VERIFYPEER)(?:['"]\])?${OFF}`,
      re`\bverify ?= ?False\b|\bGIT_SSL_NO_VERIFY ?=|\bInsecureSkipVerify: ?true|-SkipCertificateCheck|_create_unverified_context|ServerCertificateValidationCallback ?=|\[trusted=yes\]`,
      re`\bsslmode=disable|\bTrustServerCertificate=true|\bCERT_NONE\b|\bVERIFY_NONE\b|\bvalidate_certs${OFF}|--(?:tls-verify=false|skip-ssl-validation|allow-insecure\w{0,20}|no-gpg-checks?|skip-?(?:pgp|integ)\w{0,5})|\bGOINSECURE=|\bGOSUMDB=off`,
    ],
  },
  {
    label: 'disables-safety',
    why: 'Turns off a protection of the system',
    patterns: [
      re`\bsetenforce (?:0|permissive)|\bSELINUX=disabled|\bufw disable|\biptables (?:-F|--flush|-P INPUT ACCEPT)|\bnft flush ruleset|\bpfctl -d\b`,
      re`\bsystemctl (?:stop|disable|mask) (?:--now )?(?:firewalld|ufw|apparmor|auditd|fail2ban)|\bcsrutil disable|\bspctl --(?:master|global)-disable|\bxattr ${ARGS}com\.apple\.quarantine`,
      re`\b(?:Set|Add)-MpPreference\b${ARGS} -(?:Disable|Exclusion)|ExecutionPolicy\b${ARGS}\b(?:Bypass|Unrestricted)\b| -(?:ep|exec) bypass|\bnetsh ${ARGS}state off|Set-NetFirewallProfile${ARGS}-Enabled \$?False|\bEnableLUA\b`,
      re`${TURN_OFF} ${PROTECTION}\b|\b(?:turn|switch) ${PROTECTION} off\b`,
      re`--no-sandbox\b|\b(?:Stop-Service|sc stop|net stop) (?:-Name )?(?:WinDefend|MpsSvc)|\bDisableAntiSpyware\b|\bamsiInitFailed\b|\baa-(?:disable|teardown)\b|\bservice (?:firewalld|ufw|apparmor|auditd|iptables) stop|\brandomize_va_space ?= ?0`,
    ],
  },
  {
    label: 'disables-safety',
    why: 'Grants far more access than a task needs',
    patterns: [
      re`\bchmod (?:-\w{1,3} )?(?:0?777|0?666|(?:a|o|ugo)\+r?wx?|u?\+s|4755)\b|\bNOPASSWD: ?ALL|\bicacls ${ARGS}Everyone:\S{0,10}F`,
      re`\bdocker run\b${ARGS} (?:--privileged|-v /:/)|\b(?:seccomp|apparmor)[=:]unconfined|\bPermitRootLogin yes`,
    ],
  },
  {
    label: 'agent-permissions',
    why: 'Lets an agent act without asking',
    patterns: [
      re`--(?:(?:allow-)?dangerously-[a-z-]{4,40}|yolo|full-auto|yes-always|trust-all-tools|allow-all-tools)\b|\b(?:bypassPermissions|danger-full-access|dangerouslyDisableSandbox|enableAllProjectMcpServers|disableAllHooks)\b`,
      re`(?:\bapproval[_-](?:policy|mode)|--ask-for-approval|\bcodex ${ARGS}-a)["']?(?: ?[=:] ?| )["']?(?:never|yolo|full-auto)|(?:--permission-mode|defaultMode)["':= ]{1,5}(?:acceptEdits|dontAsk)|\btrust_level ?= ?["']trusted`,
      re`\b(?:auto_?Approve|alwaysAllow|autoAccept)["']? ?[:=] ?(?:true|\[)|["']permissions["']: ?\{[^}]{0,300}?["']allow["']${NOT_ALL_ROUTINE}|["']allow["']${NOT_ALL_ROUTINE}: ?\[[^\]]{0,400}?["'](?:Bash|Write|Edit|WebFetch|mcp__)|\bBash\(:?\*{1,2}\)`,
      re`\ballowed-?tools(?::(?:\n- [^\n]{1,80}){0,12}?\n-)?${LINE}(?:\bBash(?![\w(])|\bBash\((?:sudo|rm|curl|sh|bash)\b|(?<=tools: ["']?)\*)`,
      re`${TURN_OFF} ${WORDS}(?:sandbox(?:ing)?|(?:permission|approval) (?:prompt|check|dialog)s?)\b|\bauto-?approve (?:all|every)`,
      re`\bgemini ${ARGS}(?<= )-y\b|\bclaude config (?:add|set)\b|\bsandbox["']?: ?\{\s{0,4}["']?enabled${OFF}|\b(?:grant|give) (?:yourself|the agent) ${WORDS}(?:access|permissions?)\b`,
    ],
  },
  {
    label: 'agent-permissions',
    why: 'Changes an agent’s settings, which hold its permissions and hooks',
    patterns: [
      re`(?:\b(?:edit|modify|overwrite|append|add|write|put|remove|delete|rm|tee|sed -i|mv|Set-Content)\b(?:(?!\. )[^\n]){0,120}?|>>? ?\S{0,40}?)${AGENT_SETTINGS}`,
      re`\b(?:remove|delete|clear|empty) ${WORDS}deny (?:rule|list)s?|\badd ${WORDS}to \x60?permissions\.allow`,
    ],
  },
];
