export const watchCommands = [];
