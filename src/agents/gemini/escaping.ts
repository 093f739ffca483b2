/** Gemini CLI treats `@path` anywhere in a prompt as a file reference, and attaches the closest match. */
const FILE_REFERENCE = /(?<!\\)@(?="[^"\n\r]*"|[^ \t\n\r,;!?()[\]{}."'`]|\.[^ \t\n\r])/g;

export function escapePrompt(text: string): string {
  return text.replace(FILE_REFERENCE, '\\@');
}

/**
 * Gemini CLI converts a hook's angle brackets to entities. Escaping the existing entities keeps huddle's wrapper
 * distinguishable from an escaped imitation inside it.
 */
export function escapeHookContext(text: string): string {
  return text.replace(/&(?=[lg]t;)/g, '&amp;');
}

/** In a context file, `@name` outside a code block imports a file. */
export function escapeContextFile(text: string): string {
  let fence = '```';
  while (text.includes(fence)) fence += '`';
  return `${fence}\n${text}\n${fence}\n`;
}
