import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Environment } from '../../agents/contract';
import { UsageError, UserError } from '../../lib/errors';
import { generateJsonSchema } from './schema';
import { findTeamFile, formatUnknownValueError } from './team-file';
import { findTemplate, renderTemplate, TEMPLATES } from './templates';

const SCHEMA_PATH = '.huddle/huddle.schema.json';

/**
 * Writes the template `templateName` to `directory` as its team file, with the JSON schema for editors. Returns
 * both paths.
 */
export function initTeamFile(directory: string, templateName: string, env: Environment): string[] {
  const template = findTemplate(templateName);
  const templateNames = TEMPLATES.map((candidate) => candidate.name);
  if (!template) throw new UsageError(formatUnknownValueError(templateName, 'a template', templateNames));
  const [teamFilePath, schemaPath] = [join(directory, 'huddle.yaml'), join(directory, SCHEMA_PATH)];
  const existingPath = findTeamFile(directory, directory);
  if (existingPath)
    throw new UserError(`${basename(existingPath)} already exists: edit it, or move it away first.`);
  const text = `# yaml-language-server: $schema=${SCHEMA_PATH}\n\n${renderTemplate(template, env)}`;
  mkdirSync(dirname(schemaPath), { recursive: true });
  writeFileSync(schemaPath, generateJsonSchema());
  writeFileSync(teamFilePath, text, { flag: 'wx' });
  return [teamFilePath, schemaPath];
}
