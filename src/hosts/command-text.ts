export const COMMAND_SUMMARY =
  "Share what you learn with this project's other sessions: NAME [TASK], status, search, share, leave or help";

/** All that the command itself tells the model. A hook does the work, and the model must not act it out. */
export const COMMAND_PROMPT =
  "Khala has carried out the user's command and added its answer to this turn. Follow that answer. " +
  "If there is none, say only that Khala is not running and that `khala doctor` tells why.";
