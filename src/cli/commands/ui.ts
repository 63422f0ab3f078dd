export const uiCommands = [];
