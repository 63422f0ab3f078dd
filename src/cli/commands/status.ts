export const statusCommands = [];
