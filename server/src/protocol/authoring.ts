// Messages for making and arranging skills. Paths are the core's (core/paths.ts), not URIs.

/** The key, under the client's `experimental` capabilities, of the list of commands that it can run for a code lens. */
export const CLIENT_COMMANDS = 'skillglassCommands';
