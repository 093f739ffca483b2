import { AGENTS, listInstalledAgents } from '../../../agents';
import type { Environment } from '../../../agents/contract';
import { UserError } from '../../../lib/errors';
import { isSameName } from '../../../workspace/pane-names';
import { PAIR_TEMPLATE } from './pair';
import { TEAM_TEMPLATE } from './team';
import type { TeamTemplate } from './template';
import { VERIFY_TEMPLATE } from './verify';

export const TEMPLATES: readonly TeamTemplate[] = [PAIR_TEMPLATE, TEAM_TEMPLATE, VERIFY_TEMPLATE];

export const TEMPLATE_NAMES = TEMPLATES.map(({ name }) => name).join(', ');

export function findTemplate(name: string): TeamTemplate | undefined {
  return TEMPLATES.find((template) => isSameName(template.name, name));
}

/** Renders `template` with the agents that are on `env.PATH`. */
export function renderTemplate(template: TeamTemplate, env: Environment): string {
  const installedAgents = listInstalledAgents(env);
  if (installedAgents.length === 0) {
    const supportedPrograms = AGENTS.flatMap(({ kind, program }) => (program === kind ? program : [])).join(
      ', ',
    );
    throw new UserError(
      `The template ${template.name} needs an agent, and none is on PATH: install one of ${supportedPrograms}.`,
    );
  }
  return template.render((index, options) => {
    const { program, planArguments } = installedAgents[index % installedAgents.length] ?? {};
    return [program, options?.planMode && planArguments].filter(Boolean).join(' ');
  });
}
