import * as z from 'zod';
import { defineAction, NO_ARGS, SCREEN_ONLY } from '../actions/action';
import { EnvironmentArg } from '../actions/panes';
import type { Services } from '../actions/services';
import { DEMO_WORKSPACE, resolveWorkspacePaths } from '../workspace/paths';
import type { DemoService } from './demo-service';

export type DemoServices = Services & { readonly demoService: DemoService };

const startDemo = defineAction({
  name: 'demo.start',
  summary: 'Start the demo',
  callers: ['screen', 'script'],
  args: z.object({ story: z.string().default('pair'), env: EnvironmentArg }),
  run: ({ demoService }: DemoServices, { story, env }) => demoService.startDemo(story, env),
});

export const switchToDemo = defineAction({
  name: 'demo',
  summary: 'Play the demo',
  callers: SCREEN_ONLY,
  args: NO_ARGS,
  keys: [],
  run: (_services, _args, { caller: { terminal } }) =>
    terminal.leave({ message: '', next: resolveWorkspacePaths(terminal.cwd, DEMO_WORKSPACE), demo: true }),
});

export const demoActions = [startDemo, switchToDemo];
