"""One module a skill. Each imports its libraries when it is used, not when it is loaded."""
