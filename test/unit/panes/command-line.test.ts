import { expect, test } from 'vitest';
import { resolveCommandLine } from '../../../src/panes/command-line';

const ENV = { PATH: '/usr/bin:/bin', HOME: '/home/ada', WORDS: 'a b' };

test.each([
  ['cat a  b', ['cat', 'a', 'b'], {}],
  ['A=1 B= cat C=3', ['cat', 'C=3'], { A: '1', B: '' }],
  ['CONFIG=~/.work cat ~/a', ['cat', '/home/ada/a'], { CONFIG: '/home/ada/.work' }],
  ['PATH=~/bin:$PATH cat', ['cat'], { PATH: '/home/ada/bin:/usr/bin:/bin' }],
  ['A=$WORDS B=$A cat $WORDS "$A"', ['cat', 'a', 'b', ''], { A: 'a b', B: 'a b' }],
  [`A='x y'"\\" z"\\ ! B=\`echo 1 2\` cat ''`, ['cat', ''], { A: 'x y" z !', B: '1 2' }],
  ['cat a | cat', ['/bin/sh', '-c', 'cat a | cat'], {}],
])('%s is read as a shell would', async (line, argv, added) => {
  expect(await resolveCommandLine(line, '/', ENV)).toEqual({ argv, env: { ...ENV, ...added } });
});
