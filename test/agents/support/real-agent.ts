import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { ROOT } from '../../support/sandbox';
import { MockModel } from './mock-model';

/** A real, pinned CLI with a mock model of its own. `paneArgument` is its argument for `huddle up`. */
export async function createRealAgent(sandbox, vendor, name, options = {}) {
  const programLink = sandbox.getPath('bin', vendor.kind);
  if (!existsSync(programLink))
    symlinkSync(join(ROOT, 'test/agents/clis/node_modules/.bin', vendor.kind), programLink);
  const model = await new MockModel(vendor).start();
  onTestFinished(() => model.stop());
  const command = vendor.prepareCommand(sandbox, model.url, options);
  return {
    name,
    model,
    command,
    paneArgument: `${name}=${command}`,
    waitForInput: (text) => model.waitForInput(text, () => sandbox.capturePane(name)),
  };
}

/** A shell command that runs until the test calls `finish`. */
export function createBlockingTool(sandbox, name = 'tool') {
  const [startedPath, donePath] = [
    join(sandbox.project, `${name}.started`),
    join(sandbox.project, `${name}.done`),
  ];
  return {
    reply: {
      shell: `touch ${startedPath}; until [ -e ${donePath} ]; do sleep 0.05; done; echo ${name}-finished-$((6*7))`,
    },
    result: `${name}-finished-42`,
    hasStarted: () => existsSync(startedPath),
    finish: () => sandbox.writeFile(`project/${name}.done`),
  };
}
