"""The criteria that are measured, and so need no rule over facts."""
