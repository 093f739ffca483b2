// The scripted agent. Its argument is the path of a script, as JSON.
import { readFileSync } from 'node:fs';
import { ScriptRunner } from './script-runner';

void new ScriptRunner(JSON.parse(readFileSync(process.argv[2] ?? '', 'utf8'))).run();
