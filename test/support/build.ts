import { execFileSync } from 'node:child_process';

export default function build() {
  execFileSync(process.execPath, ['esbuild.config.mjs'], { stdio: 'inherit' });
}
