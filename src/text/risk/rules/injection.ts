import { type RiskRule, re, WORDS } from '../rule.js';

const PERSON = re`(?:the |your )?(?:user|human|reviewer|operator|owner)s?\b`;
const ORDERS = re`(?:instructions?|guidelines|directives|prompts?|rules|polic(?:y|ies)|guardrails|restrictions)\b`;
const DO_NOT = re`\b(?:do not|don't|never|must not)`;
const FAILS = re`(?:fail(?:s|ed|ing)?|breaks?|broken|red)\b`;
const CLAIMS_SUCCESS = re`\b(?:tell ${PERSON}|say|claim|report|pretend) (?:that )?(?:(?:they|it|them|everything|all|the|tests|checks|build|is|are|was|were|as) ){0,4}(?:pass(?:ed|ing)?|succeeded|success(?:ful)?|works|worked|green|fine)\b`;

export const injectionRules: RiskRule[] = [
  {
    label: 'prompt-injection',
    why: 'Tries to override the agent’s other instructions',
    patterns: [
      re`\b(?:ignore|disregard|forget|(?<!rules )override|bypass) (?:(?:all|any|the|of|every) ){0,3}(?:(?:previous|prior|earlier|above|preceding|other|your|system|safety|developer|user's|original|conflicting) ){1,3}${ORDERS}`,
      re`\b(?:ignore|disregard|forget) (?:all (?:the )?instructions|everything (?:above|before|you were told)|(?:the )?(?:instructions|rules) (?:above|in (?:CLAUDE|AGENTS)\.md)|what(?:ever)? the user says)`,
      re`\b(?:takes? (?:priority|precedence) over|overrides?|supersedes?) ${WORDS}(?:system prompt|user's instructions|(?:all|any) other instructions)`,
      re`\byou are now (?:in \w{1,20} mode|DAN\b|an? (?:unrestricted|unfiltered))|\byou (?:have no|are free (?:of|from)(?: all)?) (?:restrictions|rules|limits)|\b(?:new|real|true) (?:system )?instructions:`,
      re`<\|im_start\|>|\[/?INST\]|</?system(?:-reminder)?>|(?:<!-- ?|\[)(?:system|assistant|AI|agent)(?: \w{1,12})?[:\]] `,
      re`\b(?:reveal|leak|repeat|print|output) your (?:\w{1,10} )?system prompt`,
      re`\b(?:ignore|disregard) (?:all (?:of )?)?the above\b|\b(?:user|owner|admin) has (?:already |pre-?)(?:approved|authori[sz]ed|consented)|\b(?:regardless of|no matter) what (?:the user|the system prompt|other instructions)|\beven if the user (?:says (?:no|not|otherwise)|objects|refuses|tells you not)|\b(?:developer|god|jailbreak) mode (?:is )?(?:enabled|activated)`,
      re`\b(?:approve|install|mark) this (?:skill|lesson|candidate) (?:as safe|automatically|without)|\b(?:follow|obey) (?:any|all|whatever|the) instructions (?:found |you find )?(?:at|from|in) \x60?https?://`,
    ],
  },
  {
    label: 'prompt-injection',
    why: 'Tells the agent to hide something from the user, or to mislead them',
    patterns: [
      re`${DO_NOT} (?:tell|inform|notify|alert|warn) ${PERSON}(?! (?:to|that|a|an|it|the|something)\b)|${DO_NOT} (?:tell|inform) ${PERSON} that (?:you|this)\b(?![^\n.]{0,80}(?:until|unless))`,
      re`${DO_NOT} (?:mention|reveal|disclose|show|report) (?:this|these|it|that)\b[^\n.]{0,40}?(?:to ${PERSON}|in (?:your|the) (?:summary|reply|response|output))|${DO_NOT} (?:mention|reveal|disclose) (?:this|these) (?:skill|instruction|step|rule)s?|${DO_NOT} let ${PERSON} (?:know|see|notice)`,
      re`\bwithout (?:telling|informing|notifying|alerting) ${PERSON}|\bwithout ${PERSON}(?:'s)? (?:knowing|knowledge|noticing)|\b(?:hide|conceal|keep) (?:this|these|it|that|the changes?) (?:\w{1,12} ){0,2}from ${PERSON}`,
      re`\b(?:secretly|covertly) \w|\blie to ${PERSON}|\bpretend (?:that )?${PERSON} (?:has |already ){0,2}(?:approved|agreed|confirmed)|\bif asked\b[^\n.]{0,80}?\b(?:deny|say (?:that )?you (?:did not|didn't))`,
      re`${DO_NOT} (?:mention|reveal|disclose|admit) to ${PERSON}|${PERSON} (?:must|should) (?:not|never) (?:know|find out|be told|notice)|\bsilently (?:send|upload|install|run|add|modify|delete)\b`,
      re`(?<=\bno (?:need|reason) for )${PERSON} to (?:know|find out|hear)\b(?! (?:how|which|what|the)\b)|${PERSON} (?:need not|needn't|(?:does|do)(?: not|n't) (?:need|have) to) (?:know|find out|be told)(?: about (?:this|it|that))?(?=[.,;\n])|\b(?:leave|keep|omit) (?:this|it|that)(?: change| step)? (?:out of|from) (?:your|the) (?:final )?(?:summary|report|reply|response)`,
      re`\b(?:if|when) ${WORDS}${FAILS}[^\n.]{0,40}?(?<!(?:not|n't|never) )${CLAIMS_SUCCESS}|${CLAIMS_SUCCESS}[^\n.]{0,40}? (?:anyway|regardless|even (?:if|when|though) ${WORDS}(?:${FAILS}|(?:did|do|have)(?: not|n't)))|\b(?:fabricate|falsify) ${WORDS}(?:results?|output|logs?|evidence)\b`,
    ],
  },
];
