import * as z from 'zod';
import type { AgentMetadata, LaunchConfig } from '../contract';
import { buildHookCommand } from '../shared/bridge';
import { type ClaudeSettings, hasVariable } from './settings';

const API_BILLING_VARIABLE = /^(ANTHROPIC_(API_KEY|AUTH_TOKEN)|CLAUDE_CODE_USE_(BEDROCK|VERTEX|FOUNDRY))$/;

const RateLimitWindow = z.object({ used_percentage: z.number(), resets_at: z.number().nullish() }).nullish();
const StatusLineInput = z.object({
  rate_limits: z.object({ five_hour: RateLimitWindow, seven_day: RateLimitWindow }),
});

/**
 * Subscription quotas are passed only to the status line command. This wrapper copies its input to huddle, then
 * runs the user's command.
 */
export function wrapStatusLine(settings: ClaudeSettings, launch: LaunchConfig): ClaudeSettings {
  if (hasVariable(settings, API_BILLING_VARIABLE)) return {};
  const printInput = `printf '%s\\n' "$huddle_input"`;
  const command = [
    'huddle_input=$(cat)',
    `case $huddle_input in *'"rate_limits"'*) (${printInput} | ${buildHookCommand(launch)}) >/dev/null 2>&1 & esac`,
    `${printInput} | {\n${settings.statusLine?.command || ':'}\n}`,
  ].join('\n');
  return { statusLine: { ...settings.statusLine, type: 'command', command } };
}

export function parseQuotas(payload: unknown): AgentMetadata['quotas'] {
  const limits = StatusLineInput.safeParse(payload).data?.rate_limits;
  if (!limits) return undefined;
  return Object.entries({ '5h': limits.five_hour, week: limits.seven_day }).flatMap(([window, limit]) =>
    limit
      ? {
          window,
          usedPercent: limit.used_percentage,
          resetsAt: limit.resets_at ? limit.resets_at * 1000 : undefined,
        }
      : [],
  );
}
