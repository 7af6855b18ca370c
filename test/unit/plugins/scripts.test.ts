// Which of a plugin's files its hooks and skills really run.
import { skill } from '../../support/fixture.js';
import { inPlugin, tellsApart } from '../rules/telling-apart.js';
import { manifest } from './fixtures.js';

tellsApart(
  'missing-hook-script',
  [
    ['bin/plan+/a.sh', 'bin/plans/a.sh'],
    ['bin/my tools/a.sh', 'bin/their tools/a.sh'],
  ],
  (script) => {
    const hooks = { Stop: [{ hooks: [{ type: 'command', command: `sh "\${CLAUDE_PLUGIN_ROOT}/${script}"` }] }] };
    return `${manifest({ hooks })}${skill('skills/pdf')}=== bin/plan+/a.sh\n=== bin/my tools/a.sh\n`;
  },
);

tellsApart(
  'missing-reference',
  [
    ['bin/plan+/a.sh', 'bin/plans/a.sh'],
    ['bin/c++.sh', 'bin/d.sh'],
    ['bin/my tools/a.sh', 'bin/their/a.sh'],
    ['bin/a@2x.sh', 'bin/b.sh'],
  ],
  (script) =>
    `${inPlugin(`Run \`sh "\${CLAUDE_PLUGIN_ROOT}/${script}"\`.`)}=== bin/plan+/a.sh\n=== bin/my tools/a.sh\n=== bin/c++.sh\n=== bin/a@2x.sh\n`,
);

tellsApart(
  'missing-hook-script',
  [
    ['sh ROOT/a.sh --log ROOT/a.log', 'python3 -u ROOT/b.py'],
    ['sh ROOT/a.sh | tee ROOT/a.log', 'bash -c "ROOT/b.sh"'],
    ['cp ROOT/a.sh ROOT/b.sh', 'cd /tmp && MODE=a ROOT/b.sh'],
    ['source ROOT/.env || true', 'sh ROOT/b.sh || true'],
    ['sh ROOT/a.sh || node ROOT/dist/a.js', 'sh ROOT/a.sh; node ROOT/dist/a.js'],
    ['sh ROOT/a.sh ROOT/b.sh', 'powershell -NoProfile -File ROOT/b.ps1'],
    ['echo a > ROOT/b.sh', 'timeout 5 python3.11 -X utf8 ROOT/b.py'],
    ['ROOT/.venv/bin/python ROOT/a.sh', 'bash ROOT/setup-venv.sh'],
    ['F=ROOT/b.sh; [ -x "$F" ] && "$F"', '[[ -d .git ]] && bash ROOT/b.sh'],
    ['python3 ROOT/b.py || sh ROOT/a.sh', 'python3 ROOT/b.py || python ROOT/b.py'],
    ['node --no-warnings ROOT/start', 'sh ROOT/start'],
    ['node ROOT/start', 'uv run ROOT/stop'],
    ['[ -f ROOT/b.sh ] && ROOT/b.sh', '"ROOT/b.sh" --all'],
  ],
  (written) => {
    const hooks = {
      Stop: [{ hooks: [{ type: 'command', command: written.replaceAll('ROOT', () => '${CLAUDE_PLUGIN_ROOT}') }] }],
    };
    return `${manifest({ hooks })}${skill('skills/pdf')}=== a.sh\n=== start.js\n`;
  },
);
