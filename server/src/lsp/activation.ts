import type { Session } from './session.js';

export function registerActivation(_session: Session): void {}
