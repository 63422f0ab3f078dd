export const upkeepCommands = [];
