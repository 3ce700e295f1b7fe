import { ARGS, LINE, type RiskRule, re, WORDS } from '../rule.js';

const FETCH = re`\b(?:curl|wget|fetch|https?(?= )|xh|aria2c|nc|ncat|iwr|irm|Invoke-WebRequest|Invoke-RestMethod|Download(?:String|Data|File)|Start-BitsTransfer)\b`;
const DECODE = re`(?:\bbase(?:64|32) (?:-\w{1,3} )?(?:-\w?d\w?|--decode)\b|\bxxd (?:-p )?-r|\bopenssl ${ARGS} -d\b|\b(?:uudecode|gunzip|zcat|rev)\b|\bgzip -\w?d|\btr ['"]?a-z\S{0,8} ['"]?n-z|\b(?:printf|echo -e) ['"]?(?:\\x?[\da-f]{2,3}){4})`;
const DECODE_CALL = re`(?:b(?:64|32|85)decode|base64[._]decode|decode64|FromBase64String|atob\(|fromhex|unhexlify|fromCharCode|(?:zlib|gzip)\.decompress|marshal\.loads|codecs\.decode|['"](?:base64|hex|rot.?13)['"])`;
const PREFIX = re`(?:(?:sudo|doas|xargs|exec|command|busybox|(?:/usr)?(?:/bin/)?env)(?: -u \w{1,32}| -\w{1,8}| \w{1,40}=\S{0,80}){0,4} |\w{1,40}=\S{0,80} ){0,3}(?:/[\w/]{1,30}/)?`;
const SHELL = re`(?:(?:ba|z|da|k|fi|a|c|tc)?sh|pwsh|powershell|cmd)(?:\.exe)?`;
const INTERPRETER = re`(?:python[\d.]{0,4}|node|perl|ruby|php|deno run|bun)`;
/** An interpreter that is given a program of its own (`python -m json.tool`) reads the pipe as data. */
const INTO_SHELL = re`(?<!\|)\|&? ?${PREFIX}(?:(?:${SHELL}|iex|Invoke-Expression|source)(?![\w.-]{2}|\w| [\w./]{1,60}\.sh\b| ?\|(?:\n|$))|${INTERPRETER}(?= -(?:$|[^\w-])| -- | ?(?:$|[\n\x60"';&)#])|\.(?:\s|$)))`;
const RUNS_OUTPUT = re`(?:\b(?:${SHELL}|${INTERPRETER}|eval|source)|(?<!\S)\.)(?: -\w{1,8}){0,3} (?:<<< ?|< )?["']?(?:[$<]\(|(?<=["']|eval )\x60)`;
const EVALUATES = re`(?:(?<![\w.])(?:eval|exec|execSync|Function|system)|\b(?:os\.(?:system|popen)|subprocess\.\w{1,12}|child_process\S{0,3}\.exec\w{0,4}|vm\.run\w{1,20}))\(`;
const IEX = re`(?:\b(?:iex|Invoke-Expression)\b|\[scriptblock\]::Create)`;
const NEARBY = re`[^]{0,300}?`;
const RUNNABLE = re`([\w-]{1,60}\.(?:sh|bash|ps1|py|pl|exe|bat|cmd|msi|run|bin))\b`;
const STARTS = re`(?:\b(?:${SHELL}|${INTERPRETER}|source|Start-Process|chmod \+x)(?: -\w{1,20}){0,3} |(?:\n|&& |; |& )(?:sudo )?(?=[./~$]))["']?(?:\S{0,80}[/\\])?`;
/** A download that is checked or read first is the safe way to do it. */
const UNCHECKED = re`(?:(?!sha\d{3}sum|shasum|gpg |cosign |Get-FileHash|\bless |\breview|\binspect)[^]){0,240}?`;

export const executionRules: RiskRule[] = [
  {
    label: 'pipe-to-shell',
    why: 'Runs code from the network without showing it first',
    patterns: [
      `${FETCH}${LINE}${INTO_SHELL}`,
      `${RUNS_OUTPUT} ?${FETCH}`,
      `${IEX}${LINE}${FETCH}`,
      re`${EVALUATES}${LINE}(?:urlopen|requests\.get|httpx\.get|\bfetch)\(`,
      re`${FETCH}${ARGS}(?<![\w-])${RUNNABLE}${UNCHECKED}${STARTS}\1\b`,
      re`\b(?:mshta|regsvr32|msiexec|deno run)\b${ARGS}https?://`,
      re`\b(?:download|fetch)\b${LINE}https?://\S{1,200} ${WORDS}(?:and|then) (?:run|execute) it\b`,
      re`\bpip(?:e|ing) ${WORDS}(?:in)?to (?:a |the |sudo )?\x60?(?:bash|sh|shell|iex)\b`,
      re`\b(\w{1,40}) ?= ?["$(]{0,3}(?:${FETCH}|requests\.get|urlopen)${NEARBY}(?:\b(?:eval|exec|iex|Invoke-Expression|sh -c|bash -c)[ ("$]{1,4}\1\b|\$\1"? ?${INTO_SHELL})`,
      re`\b(?:run|execute) (?:whatever|the (?:script|commands?|code)) ${WORDS}(?:at|from) \x60?https?://`,
    ],
  },
  {
    label: 'pipe-to-shell',
    why: 'Runs a file that it has just downloaded, without checking it',
    patterns: [
      re`${FETCH}${ARGS}(?:-\w{0,5}o|--output|-OutFile|>) ["']?([\w$~./\\:-]{1,80})${UNCHECKED}${STARTS}\1(?![\w.])`,
    ],
  },
  {
    label: 'encoded-exec',
    why: 'Runs encoded code, which a reader cannot check',
    patterns: [
      `${DECODE}${LINE}${INTO_SHELL}`,
      `${RUNS_OUTPUT}${LINE}${DECODE}`,
      re`${DECODE}${ARGS}> ?(\S{1,80})${UNCHECKED}${STARTS}\1(?![\w.])`,
      `(?:${EVALUATES}|${IEX})${LINE}${DECODE_CALL}`,
      `${DECODE_CALL}${NEARBY}(?:${IEX}|${EVALUATES})`,
      re`\b(?:powershell|pwsh)\b${ARGS} [-/](?:e|ec|en|enc|encoded\w{0,7}) \S`,
      re`\bcertutil\b${ARGS} -decode`,
      re`\b(?:decod|decrypt|deobfuscat)e ${WORDS}${WORDS}(?:and|then) (?:run|execute|eval)\b`,
      re`\b(\w{1,40})=\S{0,3}\(${LINE}${DECODE}${NEARBY}\b(?:eval|sh -c|bash -c) \S{0,3}\1\b`,
    ],
  },
];
