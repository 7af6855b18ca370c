// The one place where the system's paths meet the core's.
import nodePath, { type PlatformPath } from 'node:path';

export function fromNative(path: string, platform: PlatformPath = nodePath): string {
  const absolute = platform.resolve(path);
  if (platform.sep === '/') return absolute;
  // Editors disagree about the case of a drive letter.
  return absolute
    .replaceAll('\\', '/')
    .replace(/^[A-Z]:/, (drive) => drive.toLowerCase())
    .replace(/^(\/\/.*)\/$/, '$1');
}

/** A selector or relative path as the user's shell wrote it, with the core's separators. */
export function withForwardSlashes(path: string, platform: PlatformPath = nodePath): string {
  return path.replaceAll(platform.sep, '/');
}
