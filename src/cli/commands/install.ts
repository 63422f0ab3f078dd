export const installCommands = [];
