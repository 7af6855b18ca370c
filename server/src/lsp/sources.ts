import type { Session } from './session.js';

export function registerSources(_session: Session): void {}
