import { descriptionLength, hasLenses, lensesOf } from '../../core/features/glance.js';
import { loadTokenCounter } from '../../core/views/tokens.js';
import { LENS_COMMANDS } from '../../protocol/authoring.js';
import type { Session } from '../session.js';
import { clientRuns, onFile } from './requests.js';

export function registerGlance(session: Session): void {
  session.connection.languages.inlayHint.on(
    onFile(session, (path, rangeOf, { range }) => {
      const hint = descriptionLength(session.library, path);
      if (!hint) return undefined;
      const position = rangeOf({ start: hint.offset, end: hint.offset }).start;
      const isAsked = range.start.line <= position.line && position.line <= range.end.line;
      return isAsked ? [{ position, label: hint.label, tooltip: hint.tooltip, paddingLeft: true }] : [];
    }),
  );

  session.connection.onCodeLens(
    onFile(session, async (path, rangeOf) => {
      if (!hasLenses(session.library, path)) return undefined;
      const countTokens = await loadTokenCounter();
      const { target, lenses } = lensesOf(session.library, path, countTokens);
      const range = rangeOf({ start: 0, end: 0 });
      return lenses.flatMap(({ title, tooltip, action, isButton }) => {
        const command = LENS_COMMANDS[action];
        if (clientRuns(session, command)) return { range, command: { title, tooltip, command, arguments: [target] } };
        // Editors show a lens whose command is empty as plain text.
        return isButton ? [] : { range, command: { title, command: '' } };
      });
    }),
  );
}
