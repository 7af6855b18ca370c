import type { Session } from './session.js';

export function registerShipping(_session: Session): void {}
