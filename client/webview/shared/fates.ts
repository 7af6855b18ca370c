import type { Remark } from '../../../server/src/core/index/remarks.js';
import type { BriefSkill } from '../../src/views/messages.js';

interface Badge {
  readonly tone: string;
  readonly text: string;
}

export const REMARKS: Readonly<Record<Remark['kind'], Badge>> = {
  hidden: { tone: '', text: 'hidden from the model' },
  cut: { tone: 'warning', text: 'description cut' },
  dropped: { tone: 'warning', text: 'description dropped' },
  shadowed: { tone: '', text: 'shadowed' },
  setting: { tone: '', text: 'changed by a setting' },
  command: { tone: 'warning', text: 'a command fails' },
};

/** What became of a skill's description in the catalog, when it is not simply there. */
export function fateOf({ entry, verdict, shadowedBy, isElsewhere }: BriefSkill): Badge | undefined {
  if (shadowedBy) return REMARKS.shadowed;
  if (isElsewhere) return { tone: '', text: 'not for this host' };
  if (!entry) return { tone: 'bad', text: verdict === 'fatal' ? verdict : 'skipped' };
  if (entry.description === 'whole') return undefined;
  if (entry.description === 'never') return { tone: '', text: 'no description shown' };
  if (entry.description === 'dropped' && !entry.text) return { tone: 'bad', text: 'left out of the catalog' };
  return REMARKS[entry.description];
}
