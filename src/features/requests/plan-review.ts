/** The sections that a plan seems to lack, and its open questions. It is based on keywords, so it only warns. */
export type PlanReview = { readonly lacks: readonly string[]; readonly questions: readonly string[] };

const FILE_EXTENSIONS =
  '[cm]?[jt]sx?|json|ya?ml|toml|md|txt|py|rb|go|rs|java|kt|swift|c|cc|cpp|h|hpp|cs|php|sh|sql|html|s?css|vue|svelte|proto|exs?|lua|zig|tf|xml|ini|csv';

const SECTION_PATTERNS: Readonly<Record<string, RegExp>> = {
  'file paths': new RegExp(
    String.raw`[\w-](?<!\b(?:node|next|vue|react|three))\.(?:${FILE_EXTENSIONS})\b|(?<![\w/:.])(?:src|lib|app|tests?|docs|packages|cmd|internal|\.{1,2})/[\w.*-]|\b(?:Makefile|Dockerfile)\b`,
    'i',
  ),
  'agreed behaviour':
    /\b(?:behaviou?r|goals?|requirements?|objectives?|outcome|expected|should|shall|so that|users? (?:can|sees?|gets?)|returns?|responds?|shows?|lets? (?:people|users?|the user))\b/i,
  constraints:
    /\b(?:constraints?|non-goals?|out of scope|must|never|do not|don['’]t|no new|without (?:changing|adding|breaking)|unchanged|backwards?[- ]compatib\w+)\b/i,
  'acceptance criteria':
    /\b(?:acceptance|done when|definition of done|success criteria|verif(?:y|ication)|test plan|(?:tests?|suite|build)`? (?:(?:must|should|still|all) )?pass(?:es)?)\b|^#+ +(?:test(?:s|ing)|validation)\b/im,
};

const FENCED_CODE = /^ {0,8}(```|~~~)[\s\S]*?^ {0,8}\1/gm;
const HEADING = /^(?:#+ +(.*)|\*\*([^*]+)\*\*:?|([^:]{1,30}):)$/;
const QUESTIONS_HEADING = /\b(?:questions?|unresolved|undecided|to decide|decisions? needed)\b/i;
const LIST_MARKER = /^(?:[-*+]|\d+[.)]) +(?:\[[ x]\] +)?/;
const NO_QUESTION = /^(?:none|n\/a|no open questions)\b/i;
const UNDECIDED =
  /\p{L}[`*_)"']{0,3}[?？](?:[*_)"']*$| +\p{Lu})|\bTB[DC]\b|\b[Tt]o be (?:decided|determined|confirmed)\b/u;

const DECISION_LABEL =
  /^[\s>*_([]*(?:(?:(?:my|our|the user['’]s|user|final) )?(?:decision|decided|answer(?:ed)?|resolved|resolution|agreed|settled|a)(?: \([^)]*\))?[*_]*(?::| [-–—] )|[-=]+>|[→⇒↳✓✔✅])/iu;
const CHECKED_ITEM = /^[-*+] +\[x\] /i;

/** Lists the undecided lines, and the items under a heading of questions, except those that have a labelled decision. */
function findOpenQuestions(plan: string): string[] {
  const questions: string[] = [];
  let isInQuestionSection = false;
  /** The question that the following lines elaborate or answer. */
  let current:
    | { readonly index: number; readonly isListItem: boolean; readonly isAsked: boolean }
    | undefined;
  for (const line of plan.replace(FENCED_CODE, '').split('\n')) {
    const text = line.trim().replace(LIST_MARKER, '');
    const isListItem = LIST_MARKER.test(line);
    const isAsked = UNDECIDED.test(text);
    if (text === '') continue;
    if (DECISION_LABEL.test(text) || CHECKED_ITEM.test(line)) {
      if (current && !isAsked && !CHECKED_ITEM.test(line)) questions.splice(current.index, 1);
      current = { index: questions.length, isListItem: true, isAsked: true };
      continue;
    }
    if (HEADING.test(line.trim())) {
      isInQuestionSection = QUESTIONS_HEADING.test(line);
      current = undefined;
      continue;
    }
    // A statement under a question is its answer, unless it continues a list or a run of questions without marks.
    const isAnswer = !isAsked && !isListItem && (current?.isListItem || current?.isAsked);
    const isQuestion = isInQuestionSection
      ? /^[^\s>]/.test(line) && !isAnswer && !NO_QUESTION.test(text)
      : isAsked;
    if (isQuestion) current = { index: questions.push(text) - 1, isListItem, isAsked };
    else if (!isInQuestionSection && /^\S/.test(line)) current = undefined;
  }
  return questions;
}

export function reviewPlan(plan: string): PlanReview {
  const lacks = Object.entries(SECTION_PATTERNS).flatMap(([sectionName, pattern]) =>
    pattern.test(plan) ? [] : sectionName,
  );
  return { lacks, questions: findOpenQuestions(plan) };
}
