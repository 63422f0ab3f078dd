export const collisionCommands = [];
