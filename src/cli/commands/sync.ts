export const syncCommands = [];
